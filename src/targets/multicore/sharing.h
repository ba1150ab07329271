#pragma once

#include "model/plan.h"
#include "targets/multicore/loop_trees.h"

namespace acclimate::targets {

/// Those of `dynamic`, `collapse` and `threshold` that are legal for a safe loop and might pay, the most
/// promising first. They change how its iterations are shared among threads.
[[nodiscard]] std::vector<std::string> sharing_features(const LoopTrees& trees, const Findings& findings,
                                                        LoopId loop);

/// Sets the parameters `clauses` and `threshold`, as the features of the region's mapping ask.
void add_sharing(const LoopTrees& trees, const Findings& findings, Region& region);

} // namespace acclimate::targets
