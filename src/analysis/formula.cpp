#include "analysis/formula.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace acclimate::analysis {
namespace {

/// The solver's work can double with each split into cases, so a formula gets only this many.
constexpr int most_splits = 10;
/// An entry value that is more intricate than this is a parameter in its own right.
constexpr std::size_t largest_defined = 4;

int splits_in(const Terms& terms, AtomId condition) {
  const Atom& atom = terms[condition];
  if (!atom.is(AtomKind::And) && !atom.is(AtomKind::Or))
    return static_cast<int>(!atom.is(AtomKind::AtLeastZero));
  return 1 + splits_in(terms, *atom.operands[0].atom()) + splits_in(terms, *atom.operands[1].atom());
}

Alternatives both(const Alternatives& left, const Alternatives& right) {
  Alternatives all;
  for (const Conjunction& first : left)
    for (const Conjunction& second : right) {
      Conjunction& joined = all.emplace_back(first);
      joined.insert(joined.end(), second.begin(), second.end());
    }
  return all;
}

Alternatives any_of(Alternatives left, const Alternatives& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Alternatives at_least_zero(const Linear& value) {
  return {{{value}}};
}

Alternatives zero(const Linear& value) {
  return {{{value, true}}};
}

} // namespace

void Formula::add(const Alternatives& alternatives) {
  System& system = state_.system;
  if (alternatives.size() == 1)
    system.always.insert(system.always.end(), alternatives.front().begin(), alternatives.front().end());
  else
    system.choices.push_back(alternatives);
}

bool Formula::can_split(int splits) {
  if (state_.splits + splits > most_splits)
    return false;
  state_.splits += splits;
  return true;
}

void Formula::add_at_least_zero(const Polynomial& value) {
  add(at_least_zero(linear(value)));
}

void Formula::add_zero(const Polynomial& value) {
  add(zero(linear(value)));
}

void Formula::add_condition(const Polynomial& condition) {
  const std::optional<AtomId> id = condition.atom();
  if (!id) {
    add_at_least_zero(condition - 1);
  } else if (terms_[*id].is(AtomKind::And)) {
    add_condition(terms_[*id].operands[0]);
    add_condition(terms_[*id].operands[1]);
  } else if (terms_[*id].is(AtomKind::IsZero) || can_split(splits_in(terms_, *id))) {
    add(cases(*id, true));
  } else {
    ++state_.inexact_uses;
  }
}

void Formula::add_path(const Path& path) {
  for (const AtomId step : path)
    if (terms_[step].is(AtomKind::Counter))
      meaning({step});
    else
      add_condition(Polynomial::of(step));
}

bool Formula::add_none(const std::function<void()>& describe) {
  State outer = state_;
  state_.system = {.variables = outer.system.variables};
  describe();
  State inner = std::exchange(state_, std::move(outer));
  if (inner.inexact_uses != state_.inexact_uses)
    return false;
  exclusions_.push_back({state_.system.variables, std::move(inner.system)});
  return true;
}

Linear Formula::linear(const Polynomial& value) {
  Linear result = value.constant_part();
  for (const auto& [monomial, coefficient] : value.terms())
    if (!monomial.empty())
      result = std::move(result) + meaning(monomial) * coefficient;
  return result;
}

Alternatives Formula::cases(AtomId condition, bool holds) {
  const Atom& atom = terms_[condition];
  if (atom.is(AtomKind::And) || atom.is(AtomKind::Or)) {
    const Alternatives left = cases(*atom.operands[0].atom(), holds);
    const Alternatives right = cases(*atom.operands[1].atom(), holds);
    return atom.is(AtomKind::And) == holds ? both(left, right) : any_of(left, right);
  }
  const Linear tested = linear(atom.operands[0]);
  if (atom.is(AtomKind::AtLeastZero))
    return at_least_zero(holds ? tested : -tested - 1);
  return atom.is(AtomKind::IsZero) == holds ? zero(tested)
                                            : any_of(at_least_zero(tested - 1), at_least_zero(-tested - 1));
}

Linear Formula::meaning(const Monomial& monomial) {
  if (const auto known = state_.meanings.find(monomial); known != state_.meanings.end()) {
    state_.inexact_uses += static_cast<std::size_t>(!known->second.exact);
    return known->second.value;
  }
  const std::size_t before = state_.inexact_uses;
  std::optional<Linear> defined = monomial.size() == 1 ? define(monomial.front()) : std::nullopt;
  // A counter is itself whatever is known of its bounds.
  const bool is_counter = defined && terms_[monomial.front()].is(AtomKind::Counter);
  if (!defined)
    defined = leave_free(monomial);
  state_.meanings[monomial] = {*defined, is_counter || state_.inexact_uses == before};
  return *defined;
}

Linear Formula::leave_free(const Monomial& monomial) {
  const Polynomial product = Polynomial::of(monomial, 1);
  if (!terms_.varies(product)) {
    const auto at = std::ranges::find(parameters_, monomial) - parameters_.begin();
    if (at == std::ssize(parameters_))
      parameters_.push_back(monomial);
    return Linear::of(static_cast<AtomId>(-1 - at));
  }
  ++state_.inexact_uses;
  const Linear variable = new_variable();
  constexpr std::int64_t widest_useful = 1 << 16;
  if (const Interval range = terms_.interval(product); range.high - range.low <= widest_useful)
    add({{{variable - static_cast<std::int64_t>(range.low)},
          {static_cast<std::int64_t>(range.high) - variable}}});
  return variable;
}

/// Being below a minimum is being below each of its operands, which needs no split.
void Formula::add_bound(const Linear& index, const Polynomial& bound, bool upper) {
  const std::optional<AtomId> id = (bound - bound.constant_part()).atom();
  if (id && terms_[*id].is(upper ? AtomKind::Min : AtomKind::Max)) {
    for (const Polynomial& operand : terms_[*id].operands)
      add_bound(index, operand + bound.constant_part(), upper);
  } else {
    add(at_least_zero((linear(bound) - index) * (upper ? 1 : -1)));
  }
}

Linear Formula::define_counter(const Atom& counter) {
  const Linear index = new_variable();
  add_bound(index, counter.operands[0], counter.value < 0);
  add_bound(index, counter.operands[1], counter.value > 0);
  const std::optional<std::int64_t> step = counter.operands[2].constant();
  // A step that is not a number is left out, and an unsigned index that starts past 2^63 never runs.
  if (!step || (terms_.is_unsigned_word(counter.type) &&
                terms_.interval(counter.operands[counter.value > 0 ? 0 : 1]).low < 0))
    ++state_.inexact_uses;
  if (step && std::abs(*step) > 1) {
    const Linear first = linear(counter.operands[0]);
    add(zero(first + new_variable() * *step - index));
  }
  return index;
}

Linear Formula::either(const Alternatives& when, const Linear& taken, const Alternatives& unless,
                       const Linear& otherwise) {
  const Linear variable = new_variable();
  add(any_of(both(when, zero(variable - taken)), both(unless, zero(variable - otherwise))));
  return variable;
}

/// The atom in terms of the unknowns; absent if it is not linear.
std::optional<Linear> Formula::define(AtomId id) {
  const Atom& atom = terms_[id];
  if (atom.is(AtomKind::Counter))
    return define_counter(atom);
  if (!atom.varies && atom.size > largest_defined)
    return std::nullopt;
  if (atom.is_condition() || atom.is(AtomKind::Select)) {
    const AtomId test = atom.is_condition() ? id : *atom.operands[0].atom();
    if (!can_split(1 + splits_in(terms_, test)))
      return std::nullopt;
    const Linear taken = atom.is_condition() ? 1 : linear(atom.operands[1]);
    const Linear otherwise = atom.is_condition() ? 0 : linear(atom.operands[2]);
    const Alternatives when = cases(test, true);
    return either(when, taken, cases(test, false), otherwise);
  }
  if ((atom.is(AtomKind::Min) || atom.is(AtomKind::Max)) && can_split(1)) {
    const Linear left = linear(atom.operands[0]);
    const Linear right = linear(atom.operands[1]);
    const Linear lead = (left - right) * (atom.is(AtomKind::Max) ? 1 : -1);
    return either(at_least_zero(lead), left, at_least_zero(-lead - 1), right);
  }
  return define_division(atom);
}

/// `/` and `%` round towards zero; `>>` and a mask of low bits round down.
std::optional<Linear> Formula::define_division(const Atom& atom) {
  constexpr std::int64_t widest_shift = 31;
  std::int64_t divisor = atom.operands.size() == 2 ? atom.operands[1].constant().value_or(0) : 0;
  const bool truncates = atom.is(AtomKind::Divide) || atom.is(AtomKind::Remainder);
  if (divisor <= 0 || divisor > (std::int64_t{1} << widest_shift))
    return std::nullopt;
  if (atom.text == ">>" && divisor <= widest_shift)
    divisor = std::int64_t{1} << divisor;
  else if (atom.text == "&" && std::has_single_bit(static_cast<std::uint64_t>(divisor) + 1))
    ++divisor;
  else if (!truncates)
    return std::nullopt;
  const bool splits = truncates && terms_.interval(atom.operands[0]).low < 0;
  if (splits && !can_split(1))
    return std::nullopt;

  const Linear dividend = linear(atom.operands[0]);
  const Linear quotient = new_variable();
  const Linear rest = dividend - quotient * divisor;
  const Conjunction above{{rest}, {divisor - 1 - rest}};
  if (splits)
    add(any_of(both(at_least_zero(dividend), {above}), {{{-dividend - 1}, {-rest}, {divisor - 1 + rest}}}));
  else
    add({above});
  return atom.is(AtomKind::Divide) || atom.text == ">>" ? quotient : rest;
}

} // namespace acclimate::analysis
