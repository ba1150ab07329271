#pragma once

#include <vector>

namespace acclimate::trial {

/// Needs at least one sample.
[[nodiscard]] double median(std::vector<double> samples);

/// The chance that `faster` would rank this low or lower among `slower` if both came from one program: the
/// exact one-sided Mann-Whitney test. Ties count against `faster`.
[[nodiscard]] double chance_of_luck(const std::vector<double>& faster, const std::vector<double>& slower);

/// Whether the medians differ by 3% or more and luck is an unlikely cause. Takes three samples a side at
/// least.
[[nodiscard]] bool beats_beyond_noise(const std::vector<double>& faster, const std::vector<double>& slower);

} // namespace acclimate::trial
