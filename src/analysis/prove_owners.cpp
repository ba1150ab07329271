#include "analysis/proof.h"

namespace acclimate::analysis {

/// A guard can't name the elements of a vector that is a private member. No two vectors share elements, so it
/// is enough that the objects which hold them are apart.
bool Proof::separate_owners(AtomId first, AtomId second) {
  const Program& program = context_.program;
  const auto owner_of = [&](AtomId storage) -> std::optional<Span> {
    if (!terms_[storage].is(AtomKind::Cell) || terms_[storage].value != 1)
      return std::nullopt;
    const Location vector = *terms_.locate(terms_[storage].operands[0]);
    const Atom& base = terms_[vector.base];
    const TypeId type =
        base.is(AtomKind::Address) ? program.variables[base.variable].type : program.types[base.type].element;
    const std::int64_t offset = vector.offset.constant().value_or(-1);
    return offset >= 0 && offset < program.types[type].size
               ? spelling_.span(vector.base, 0, program.types[type].size)
               : std::nullopt;
  };
  const std::optional<Span> one = owner_of(first);
  const std::optional<Span> other = owner_of(second);
  // Evaluating the guard must load nothing that the loop might not.
  const auto is_named = [&](AtomId storage) {
    return !terms_[terms_.locate(terms_[storage].operands[0])->base].is(AtomKind::Cell);
  };
  if (!one || !other || !is_named(first) || !is_named(second) ||
      (spelling_.span(first, 0, 0) && spelling_.span(second, 0, 0)))
    return false;
  finding_.guard.separations.push_back({*one, *other});
  return true;
}

} // namespace acclimate::analysis
