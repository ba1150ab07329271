#pragma once

#include "analysis/refusal.h"

namespace acclimate::analysis {

/// The size in bytes of the object whose start a pointer variable holds, in terms of numbers and of macros
/// that are defined at the loop. It is known if today's program only ever gives the pointer arrays or
/// allocations of that one fixed size.
[[nodiscard]] std::optional<Polynomial> allocated_bytes(const Subject& subject, VariableId pointer);

} // namespace acclimate::analysis
