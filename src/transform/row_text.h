#pragma once

#include "model/guard.h"
#include "transform/layout.h"

namespace acclimate::transform {

/// The functions that a row check calls, to go at file scope.
[[nodiscard]] Lines row_functions();

/// Statements, for a block of their own, that set `flag` to whether the check passes.
[[nodiscard]] Lines row_statements(const RowCheck& check, const std::string& flag, const Layout& layout);

} // namespace acclimate::transform
