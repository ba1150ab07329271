#pragma once

#include "model/nest.h"
#include "transform/layout.h"

namespace acclimate::targets {

/// The stage as one statement.
[[nodiscard]] transform::Lines stage_lines(const Stage& stage, bool threads, const transform::Layout& layout);

/// The macros that stages with tiles use.
[[nodiscard]] transform::Lines tile_macros();

} // namespace acclimate::targets
