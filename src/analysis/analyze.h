#pragma once

#include "model/program.h"
#include "model/verdict.h"

namespace acclimate::analysis {

/// Judges every loop. It errs one way only: a loop found safe is proven so, and any other is just unproven.
[[nodiscard]] Findings analyze(const Program& program);

} // namespace acclimate::analysis
