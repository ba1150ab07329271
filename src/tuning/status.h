#pragma once

#include <functional>
#include <optional>
#include <string>

namespace acclimate::tuning {

/// How far tuning has come.
struct Status {
  std::string step;
  std::size_t trials = 0;
  std::optional<double> best_speedup; ///< Measured, over the faster baseline.
  double seconds_left = 0;
};

using Observer = std::function<void(const Status&)>;

} // namespace acclimate::tuning
