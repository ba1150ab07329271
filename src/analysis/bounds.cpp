#include "analysis/conditions.h"

#include <algorithm>

namespace acclimate::analysis {

std::optional<Polynomial> Conditions::least(const Polynomial& value) {
  const std::optional<Polynomial> bound = greatest(-value);
  return bound ? std::optional(-*bound) : std::nullopt;
}

/// Replaces the varying atoms by their bounds, newest first: an atom's bounds hold only older ones.
std::optional<Polynomial> Conditions::greatest(const Polynomial& value) {
  constexpr int most_replacements = 100;
  Polynomial bound = value;
  for (int round = 0; round < most_replacements; ++round) {
    std::vector<AtomId> varying = bound.atoms();
    std::erase_if(varying, [&](AtomId id) { return !terms_[id].varies; });
    if (varying.empty())
      return bound;
    const auto [coefficient, rest] = bound.divided_by(Polynomial::of(varying.back()));
    const std::optional<bool> rising = std::ranges::binary_search(coefficient.atoms(), varying.back())
                                           ? std::nullopt
                                           : is_rising(coefficient);
    const std::optional<Polynomial> edge = rising ? bound_of(varying.back(), *rising) : std::nullopt;
    if (!edge)
      return std::nullopt;
    bound = rest + coefficient * *edge;
  }
  return std::nullopt;
}

/// The sign of a coefficient. Where it is not known, the guard asks for the sign that sizes would give it.
std::optional<bool> Conditions::is_rising(const Polynomial& coefficient) {
  if (implies(coefficient) || implies(-coefficient))
    return implies(coefficient);
  const bool rising = with_present_values(terms_, coefficient).leading().second > 0;
  const Polynomial size = rising ? coefficient : -coefficient;
  const std::vector<AtomId> before = all_;
  if (size.terms().size() == 1 && !terms_.varies(size) &&
      std::ranges::all_of(size.atoms(), [&](AtomId id) { return require(Polynomial::of(id)); }) &&
      implies(size))
    return rising;
  all_ = before;
  const std::optional<Polynomial> low = least(size);
  return low && require(*low) ? std::optional(rising) : std::nullopt;
}

std::optional<Polynomial> Conditions::bound_of(AtomId id, bool upper) {
  const Atom& atom = terms_[id];
  const std::vector<Polynomial>& operands = atom.operands;
  const std::vector<AtomId> before = all_;
  if (atom.is(AtomKind::Counter))
    return operands[(atom.value > 0) == upper ? 1 : 0];
  if (atom.is(upper ? AtomKind::Min : AtomKind::Max))
    return operands[terms_.varies(operands[0]) && !terms_.varies(operands[1]) ? 1 : 0];
  if (atom.is(AtomKind::Min) || atom.is(AtomKind::Max) || atom.is(AtomKind::Select)) {
    const std::optional<Polynomial> first = extreme(operands[operands.size() - 2], upper);
    const std::optional<Polynomial> second = extreme(operands.back(), upper);
    if (first && second)
      return terms_.make(upper ? AtomKind::Max : AtomKind::Min, {*first, *second});
  } else if (std::optional<Polynomial> bound = bound_of_division(atom, upper)) {
    return bound;
  }
  all_ = before;
  constexpr std::int64_t widest_useful = 1 << 16;
  const Interval range = terms_.interval(Polynomial::of(id));
  if (range.high - range.low > widest_useful)
    return std::nullopt;
  return static_cast<std::int64_t>(upper ? range.high : range.low);
}

std::optional<Polynomial> Conditions::bound_of_division(const Atom& atom, bool upper) {
  const bool is_bits = atom.is(AtomKind::Bits) && (atom.text == ">>" || atom.text == "&");
  if ((!atom.is(AtomKind::Divide) && !atom.is(AtomKind::Remainder) && !is_bits) ||
      terms_.varies(atom.operands[1]) || !require(atom.operands[1] - static_cast<int>(!is_bits)))
    return std::nullopt;
  if (atom.text == "&")
    return upper ? atom.operands[1] : 0;
  if (atom.is(AtomKind::Remainder)) {
    if (upper)
      return atom.operands[1] - 1;
    const std::vector<AtomId> before = all_;
    if (const std::optional<Polynomial> low = least(atom.operands[0]); low && require(*low))
      return 0;
    all_ = before;
    return 1 - atom.operands[1];
  }
  const std::optional<Polynomial> dividend = extreme(atom.operands[0], upper);
  return dividend ? std::optional(terms_.make(
                        {.kind = atom.kind, .text = atom.text, .operands = {*dividend, atom.operands[1]}}))
                  : std::nullopt;
}

} // namespace acclimate::analysis
