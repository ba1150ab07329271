#pragma once

#include "model/edit.h"
#include "model/plan.h"
#include "model/program.h"

namespace acclimate::targets {

/// Whether a value such as `threads+simd` has the feature.
[[nodiscard]] bool holds_feature(std::string_view value, std::string_view feature);
[[nodiscard]] bool maps_with(const Region& region, std::string_view feature);
[[nodiscard]] bool uses_threads(const Region& region);
[[nodiscard]] bool uses_simd(const Region& region);

/// The directives and guards of a plan, together with `others`. Those of them that lie within a loop whose
/// text is copied are made in each copy.
[[nodiscard]] std::vector<Edit> openmp_edits(const Program& program, const Findings& findings,
                                             const Plan& plan, std::vector<Edit> others);

} // namespace acclimate::targets
