#pragma once

#include "analysis/context.h"

namespace acclimate::analysis {

/// The operation, as Reduction names it, if the body uses the variable only to accumulate into it by that one
/// associative operation.
[[nodiscard]] std::optional<std::string> reduction_of(Context& context, const Node& body,
                                                      VariableId variable);

} // namespace acclimate::analysis
