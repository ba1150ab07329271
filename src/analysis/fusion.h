#pragma once

#include "analysis/liveness.h"
#include "analysis/refusal.h"
#include "model/nest.h"

#include <optional>

namespace acclimate::analysis {

/// Joins the subject with the safe loops that follow it directly, as far as they share an array and the
/// joined iterations are proven independent.
[[nodiscard]] std::optional<Schedule> fuse(const Subject& subject, const Findings& findings,
                                           Liveness& liveness);

} // namespace acclimate::analysis
