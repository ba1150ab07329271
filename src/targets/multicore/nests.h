#pragma once

#include "model/edit.h"
#include "model/plan.h"
#include "model/program.h"
#include "transform/regions.h"

#include <optional>
#include <string>
#include <vector>

namespace acclimate::targets {

/// Adds the values that restructure nests, and genes for the nests that have none yet.
void add_nest_values(const Program& program, const Findings& findings, std::vector<Gene>& genes);

/// The parameters of a value such as `threads+tile`; absent if it restructures nothing.
[[nodiscard]] std::optional<transform::Parameters> nest_parameters(const LoopFinding& finding,
                                                                   const std::string& value, bool enclosed);

/// Takes the restructured regions out of the plan, and adds the edits that make them.
void take_nests(const Program& program, const Findings& findings, Plan& plan, std::vector<Edit>& edits);

/// Defines what the restructured regions of the plan use, unless the edits already do.
void add_nest_macros(const Program& program, const Findings& findings, const Plan& plan,
                     std::vector<Edit>& edits);

} // namespace acclimate::targets
