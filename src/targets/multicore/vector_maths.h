#pragma once

#include "model/edit.h"
#include "model/program.h"
#include "model/verdict.h"

namespace acclimate::targets {

/// The maths functions of the loop that this machine's libmvec has vector forms of.
[[nodiscard]] std::vector<std::string> vector_maths(const LoopFinding& finding);

/// Lets the compiler call those forms in the SIMD loops. They are accurate to 4 units in the last place, so
/// this changes rounding, but it needs none of the licence that `-ffast-math` takes.
void add_vector_maths(const Program& program, const Findings& findings, const std::vector<LoopId>& loops,
                      bool by_clang, Rewrite& rewrite);

} // namespace acclimate::targets
