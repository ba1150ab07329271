#pragma once

#include "tuning/result.h"

namespace acclimate::report {

/// What `tune` found, for someone who knows their program and not OpenMP. `folder` is the result's, as they
/// would type it.
[[nodiscard]] std::string tune_summary(const project::Settings& settings, const tuning::Result& result,
                                       const std::string& folder);

} // namespace acclimate::report
