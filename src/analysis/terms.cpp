#include "analysis/terms.h"

#include "analysis/limits.h"

#include <algorithm>
#include <limits>

namespace acclimate::analysis {
namespace {

constexpr __int128 far = static_cast<__int128>(1) << 100U;
constexpr Interval any_word{std::numeric_limits<std::int64_t>::min(),
                            std::numeric_limits<std::int64_t>::max()};

__int128 saturated_product(__int128 left, __int128 right) {
  __int128 product = 0;
  if (__builtin_mul_overflow(left, right, &product))
    return (left < 0) == (right < 0) ? far : -far;
  return std::clamp(product, -far, far);
}

Interval operator*(const Interval& left, const Interval& right) {
  const auto [low, high] =
      std::minmax({saturated_product(left.low, right.low), saturated_product(left.low, right.high),
                   saturated_product(left.high, right.low), saturated_product(left.high, right.high)});
  return {low, high};
}

std::optional<Polynomial> fold_bits(const std::string& operation, const Polynomial& left,
                                    std::int64_t right) {
  constexpr std::int64_t widest_shift = 62;
  const std::optional<std::int64_t> number = left.constant();
  const bool shifts = right >= 0 && right <= widest_shift;
  if (operation == "<<")
    return shifts ? std::optional(left * (std::int64_t{1} << right)) : std::nullopt;
  if (!number)
    return std::nullopt;
  if (operation == ">>")
    return shifts ? std::optional<Polynomial>(*number >> right) : std::nullopt;
  if (operation == "&")
    return *number & right;
  return operation == "|" ? *number | right : *number ^ right;
}

std::optional<Polynomial> fold_division(const Atom& atom) {
  const Polynomial& left = atom.operands[0];
  const std::int64_t right = atom.operands[1].constant().value_or(0);
  const bool divides = atom.is(AtomKind::Divide);
  if (const std::optional<std::int64_t> number = left.constant(); number && right != 0)
    return divides ? *number / right : *number % right;
  if (right > 0 && left.content() % right == 0)
    return divides ? left.scaled_down(right) : 0;
  return std::nullopt;
}

} // namespace

Polynomial Terms::make(AtomKind kind, std::vector<Polynomial> operands, TypeId type) {
  return make({.kind = kind, .type = type, .operands = std::move(operands)});
}

Polynomial Terms::unknown(TypeId type, Targets targets) {
  const bool is_pointer = type != no_id && program_.types[type].kind == TypeKind::Pointer;
  return make({.kind = AtomKind::Unknown,
               .type = type,
               .is_pointer = is_pointer,
               .targets = is_pointer ? std::move(targets) : Targets{}});
}

Polynomial Terms::make(Atom atom) {
  if (std::optional<Polynomial> simpler = fold(atom))
    return std::move(*simpler);
  atom.varies = atom.is_unique();
  atom.size = 1;
  for (const Polynomial& operand : atom.operands)
    for (const AtomId inner : operand.atoms()) {
      atom.varies = atom.varies || atoms_[inner].varies;
      atom.size += atoms_[inner].is(AtomKind::Counter) ? 1 : atoms_[inner].size;
    }
  if (atom.size > most_term_size && !atom.is(AtomKind::Counter)) {
    const bool is_condition = atom.is_condition();
    const Polynomial blurred =
        make({.type = atom.type, .is_pointer = atom.is_pointer, .targets = atom.targets});
    return is_condition ? truth(blurred) : blurred;
  }
  auto id = static_cast<AtomId>(atoms_.size());
  if (!atom.is_unique())
    id = known_
             .try_emplace(
                 {atom.kind, atom.type, atom.variable, atom.unit, atom.value, atom.text, atom.operands}, id)
             .first->second;
  if (id == std::ssize(atoms_))
    atoms_.push_back(std::move(atom));
  return Polynomial::of(id);
}

std::optional<Polynomial> Terms::fold(const Atom& atom) {
  const std::vector<Polynomial>& operands = atom.operands;
  switch (atom.kind) {
  case AtomKind::Number: {
    const std::optional<Location> location = locate(operands[0]);
    if (!location)
      return unknown();
    if (location->offset == 0)
      return std::nullopt;
    return make(AtomKind::Number, {Polynomial::of(location->base)}) + location->offset;
  }
  case AtomKind::Wrap:
  case AtomKind::Checked: return fold_conversion(atom);
  case AtomKind::Divide:
  case AtomKind::Remainder: return fold_division(atom);
  case AtomKind::Bits: {
    const std::optional<std::int64_t> right = operands[1].constant();
    return right ? fold_bits(atom.text, operands[0], *right) : std::nullopt;
  }
  case AtomKind::Min:
  case AtomKind::Max: {
    const std::optional<std::int64_t> gap = (operands[0] - operands[1]).constant();
    return gap ? std::optional(operands[(*gap < 0) == atom.is(AtomKind::Min) ? 0 : 1]) : std::nullopt;
  }
  case AtomKind::Select: return fold_select(atom);
  default: return atom.is_condition() ? fold_condition(atom) : std::nullopt;
  }
}

std::optional<Polynomial> Terms::fold_conversion(const Atom& atom) {
  const Interval room = interval_of_type(atom.type);
  const Type& type = program_.types[atom.type];
  const Polynomial& value = atom.operands[0];
  if (atom.is(AtomKind::Checked)) {
    const Interval range = interval(value);
    const bool wide = type.size == sizeof(std::int64_t);
    return (wide ? type.is_signed || range.low >= 0 : room.holds(range)) ? std::optional(value)
                                                                         : std::nullopt;
  }
  if (type.size == sizeof(std::int64_t) || room.holds(interval(value)))
    return value;
  if (const std::optional<std::int64_t> number = value.constant()) {
    const __int128 span = room.high - room.low + 1;
    return static_cast<std::int64_t>(((((*number - room.low) % span) + span) % span) + room.low);
  }
  // Wrapping a sum or a product gives the same whether or not its parts were wrapped first.
  Substitution unwrap(*this);
  bool changed = false;
  for (const AtomId id : value.atoms()) {
    const bool absorbed = atoms_[id].is(AtomKind::Wrap) && program_.types[atoms_[id].type].size >= type.size;
    unwrap.set(id, absorbed ? atoms_[id].operands[0] : Polynomial::of(id));
    changed = changed || absorbed;
  }
  return changed ? std::optional(make(AtomKind::Wrap, {unwrap(value)}, atom.type)) : std::nullopt;
}

std::optional<Polynomial> Terms::fold_select(const Atom& atom) {
  const Polynomial& taken = atom.operands[1];
  const Polynomial& otherwise = atom.operands[2];
  if (const std::optional<std::int64_t> known = atom.operands[0].constant(); known || taken == otherwise)
    return known == 0 ? otherwise : taken;
  const std::optional<AtomId> test = atom.operands[0].atom();
  if (!test || !atoms_[*test].is(AtomKind::AtLeastZero))
    return std::nullopt;
  const Polynomial& margin = atoms_[*test].operands[0];
  for (const int sign : {1, -1})
    if (const Polynomial lead = (taken - otherwise) * sign; margin == lead || margin == lead - 1)
      return make(sign > 0 ? AtomKind::Max : AtomKind::Min, {taken, otherwise});
  return std::nullopt;
}

std::optional<Polynomial> Terms::fold_condition(const Atom& atom) {
  const Polynomial& first = atom.operands[0];
  const std::optional<std::int64_t> number = first.constant();
  if (atom.is(AtomKind::And) || atom.is(AtomKind::Or)) {
    const std::int64_t decisive = atom.is(AtomKind::Or) ? 1 : 0;
    for (const int side : {0, 1})
      if (const std::optional<std::int64_t> known = atom.operands[side].constant())
        return known == decisive ? decisive : atom.operands[1 - side];
    return std::nullopt;
  }
  if (atom.is(AtomKind::AtLeastZero)) {
    if (number)
      return static_cast<int>(*number >= 0);
    const std::int64_t divisor = first.content(false);
    return divisor > 1 ? std::optional(make(AtomKind::AtLeastZero, {first.scaled_down(divisor)}))
                       : std::nullopt;
  }
  if (number)
    return static_cast<int>((*number == 0) == atom.is(AtomKind::IsZero));
  if (const std::optional<AtomId> inner = first.atom(); inner && atoms_[*inner].is_condition())
    return atom.is(AtomKind::NonZero) ? first : negation(first);
  return std::nullopt;
}

Polynomial Terms::truth(const Polynomial& value) {
  return make(AtomKind::NonZero, {locate(value) ? make(AtomKind::Number, {value}) : value});
}

Polynomial Terms::negation(const Polynomial& condition) {
  const std::optional<AtomId> id = condition.atom();
  if (!id || !atoms_[*id].is_condition())
    return make(AtomKind::IsZero, {condition});
  const Atom& atom = atoms_[*id];
  switch (atom.kind) {
  case AtomKind::AtLeastZero: return make(AtomKind::AtLeastZero, {-atom.operands[0] - 1});
  case AtomKind::IsZero: return make(AtomKind::NonZero, atom.operands);
  case AtomKind::NonZero: return make(AtomKind::IsZero, atom.operands);
  default:
    return make(atom.is(AtomKind::And) ? AtomKind::Or : AtomKind::And,
                {negation(atom.operands[0]), negation(atom.operands[1])});
  }
}

bool Terms::varies(const Polynomial& value) const {
  return std::ranges::any_of(value.terms(), [&](const auto& term) {
    return std::ranges::any_of(term.first, [&](AtomId id) { return atoms_[id].varies; });
  });
}

bool Terms::any_atom(const Polynomial& value, const std::function<bool(AtomId)>& test) const {
  return std::ranges::any_of(value.atoms(), [&](AtomId id) {
    return test(id) || (!atoms_[id].is(AtomKind::Counter) &&
                        std::ranges::any_of(atoms_[id].operands, [&](const Polynomial& operand) {
                          return any_atom(operand, test);
                        }));
  });
}

std::optional<Location> Terms::locate(const Polynomial& pointer) const {
  for (const auto& [monomial, coefficient] : pointer.terms())
    if (monomial.size() == 1 && coefficient == 1 && atoms_[monomial.front()].is_pointer)
      return Location{monomial.front(), pointer - Polynomial::of(monomial.front())};
  return std::nullopt;
}

Interval Terms::interval_of_type(TypeId type) const {
  if (type == no_id || !program_.types[type].is_integer() || program_.types[type].size >= 8)
    return any_word;
  const Type& described = program_.types[type];
  const __int128 span =
      described.kind == TypeKind::Bool ? 2 : static_cast<__int128>(1) << (8 * described.size);
  return described.is_signed ? Interval{-span / 2, (span / 2) - 1} : Interval{0, span - 1};
}

Interval Terms::interval_of(const Atom& atom) const {
  if (atom.is_condition())
    return {0, 1};
  Interval range = interval_of_type(atom.is(AtomKind::Checked) ? no_id : atom.type);
  if ((atom.is(AtomKind::Read) || atom.is(AtomKind::Cell)) && atom.value == 1)
    range.low = 0;
  if (atom.is(AtomKind::Counter) && atom.value > 0)
    range.low = std::max(range.low, interval(atom.operands[0]).low);
  if (atom.is(AtomKind::Bits) && atom.text == "&")
    for (const Polynomial& operand : atom.operands)
      if (const std::int64_t mask = operand.constant().value_or(-1); mask >= 0)
        range = {0, mask};
  if (atom.is(AtomKind::Divide) || atom.is(AtomKind::Remainder)) {
    const Interval left = interval(atom.operands[0]);
    if (const std::int64_t right = atom.operands[1].constant().value_or(0); right > 0)
      range = atom.is(AtomKind::Divide) ? Interval{left.low / right, left.high / right}
                                        : Interval{left.low < 0 ? 1 - right : 0, right - 1};
  }
  return range;
}

Interval Terms::interval(const Polynomial& value, const std::map<AtomId, std::int64_t>& floors) const {
  Interval sum;
  for (const auto& [monomial, coefficient] : value.terms()) {
    Interval product{coefficient, coefficient};
    for (const AtomId id : monomial) {
      Interval factor = interval_of(atoms_[id]);
      if (const auto floor = floors.find(id); floor != floors.end())
        factor.low = std::max<__int128>(factor.low, floor->second);
      product = product * factor;
    }
    // A saturated term must not be cancelled by another.
    sum = {product.low == -far || sum.low == -far ? -far : sum.low + product.low,
           product.high == far || sum.high == far ? far : sum.high + product.high};
  }
  return sum;
}

Polynomial Substitution::operator()(const Polynomial& value) {
  Polynomial result;
  for (const auto& [monomial, coefficient] : value.terms()) {
    Polynomial product = coefficient;
    for (const AtomId id : monomial)
      product = product * image(id);
    result = std::move(result) + product;
  }
  return result;
}

const Polynomial& Substitution::image(AtomId id) {
  if (const auto known = images_.find(id); known != images_.end())
    return known->second;
  Atom atom = terms_[id];
  for (Polynomial& operand : atom.operands)
    operand = (*this)(operand);
  std::optional<Polynomial> result = rule_ ? rule_(id, atom) : std::nullopt;
  return images_[id] = result ? std::move(*result) : terms_.make(std::move(atom));
}

Polynomial with_present_values(Terms& terms, const Polynomial& value) {
  return Substitution(terms, [](AtomId id, const Atom& atom) -> std::optional<Polynomial> {
    if (atom.is(AtomKind::Named))
      return atom.value;
    return atom.is_unique() ? std::optional(Polynomial::of(id)) : std::nullopt;
  })(value);
}

} // namespace acclimate::analysis
