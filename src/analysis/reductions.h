#pragma once

#include "analysis/context.h"

namespace acclimate::analysis {

/// The operation, as Reduction names it, if the body uses the variable only to accumulate into it by that one
/// associative operation.
[[nodiscard]] std::optional<std::string> reduction_of(Context& context, const Node& body,
                                                      VariableId variable);

/// `_Complex` or `std::complex`.
[[nodiscard]] inline bool is_complex(const Type& type) {
  return (type.kind == TypeKind::Other || type.kind == TypeKind::Record) && type.element != no_id;
}

/// Likewise for the elements of an array, of that type, which the body reaches at these places and no others.
[[nodiscard]] std::optional<std::string> reduction_of(Context& context, const Node& body,
                                                      const std::set<const Node*>& places, TypeId type);

} // namespace acclimate::analysis
