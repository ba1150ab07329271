#pragma once

#include "model/plan.h"
#include "model/program.h"

#include <string_view>

namespace acclimate::tuning {

/// Whether a gene's value, or a region's description, has the feature.
[[nodiscard]] bool has_feature(std::string_view value, std::string_view feature);

/// How the region moves, such as "threads".
[[nodiscard]] std::string describe(const Region& region);

/// Every region of the plan, parents first.
[[nodiscard]] std::vector<const Region*> all_regions(const Plan& plan);

/// Whether the region, or one within it, starts threads.
[[nodiscard]] bool starts_threads(const Region& region);

/// The region's own loop, and the later ones of that block that it takes in.
[[nodiscard]] std::vector<LoopId> loops_of(const Program& program, const Region& region);

/// Those of all the plan's regions, or only of the ones that start threads.
[[nodiscard]] std::set<LoopId> moved_loops(const Program& program, const Plan& plan,
                                           bool threaded_only = false);

} // namespace acclimate::tuning
