#pragma once

#include "analysis/context.h"
#include "model/verdict.h"

namespace acclimate::analysis {

/// Sets LoopFinding::nest wherever another order of the loops is proven to give the same results, and
/// promises to be faster.
void add_nests(Context& context, Findings& findings);

} // namespace acclimate::analysis
