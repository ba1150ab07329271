#pragma once

#include "model/nest.h"
#include "model/plan.h"
#include "model/program.h"

#include <functional>
#include <optional>

namespace acclimate::transform {

using Parameters = std::map<std::string, std::string>;

/// Gives a loop's parameters, or nothing to leave it. `enclosing` is the nearest region around it, or
/// null.
using Placement = std::function<std::optional<Parameters>(LoopId loop, const Region* enclosing)>;

/// The schedule that the parameter `restructure` names; null if there is none.
[[nodiscard]] const Schedule* schedule_of(const LoopFinding& finding, const Parameters& parameters);

/// The tree of the safe or restructurable loops that `place` takes, outer loops being asked first. The loops
/// within a restructured region are not asked.
[[nodiscard]] Plan nest_regions(const Program& program, const Findings& findings, const Placement& place);

} // namespace acclimate::transform
