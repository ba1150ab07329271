#pragma once

#include "analysis/refusal.h"

namespace acclimate::analysis {

/// The functions that a loop calls, directly or not, and that name the variable or call one that does.
[[nodiscard]] std::vector<FunctionId> callees_naming(const Subject& subject, VariableId variable);

/// What keeps the text of the loop and of those callees from being given another object under the variable's
/// name. It completes "but ..."; empty if nothing does.
[[nodiscard]] std::string why_not_redirected(const Subject& subject, VariableId variable,
                                             const std::vector<FunctionId>& callees);

} // namespace acclimate::analysis
