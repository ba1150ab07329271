#pragma once

#include "model/plan.h"
#include "model/program.h"

#include <functional>
#include <optional>

namespace acclimate::transform {

using Parameters = std::map<std::string, std::string>;

/// Gives a safe loop's parameters, or nothing to leave it. `enclosing` is the nearest region around it, or
/// null.
using Placement = std::function<std::optional<Parameters>(LoopId loop, const Region* enclosing)>;

/// The tree of the safe loops that `place` takes, outer loops being asked first.
[[nodiscard]] Plan nest_regions(const Program& program, const Findings& findings, const Placement& place);

} // namespace acclimate::transform
