#pragma once

#include "model/measurement.h"

#include <optional>
#include <regex>

namespace acclimate::trial {

/// The figure in the last line that matches, on standard output or else on standard error: the first number
/// in the pattern's first group, or without a group in the match, or else after it.
[[nodiscard]] std::optional<double> read_metric(const Outputs& outputs, const std::regex& pattern);

} // namespace acclimate::trial
