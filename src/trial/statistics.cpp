#include "trial/statistics.h"

#include <algorithm>
#include <numeric>

namespace acclimate::trial {
namespace {

/// For each number of inverted pairs, how many orderings of two groups have it: the coefficients of the
/// Gaussian binomial, which is the product over i of (1 - q^(second + i)) / (1 - q^i).
std::vector<double> orderings_by_inversions(std::size_t first, std::size_t second) {
  std::vector<double> counts((first * second) + 1);
  counts[0] = 1;
  for (std::size_t i = 1; i <= first; ++i) {
    for (std::size_t power = counts.size() - 1; power >= second + i; --power)
      counts[power] -= counts[power - second - i];
    for (std::size_t power = i; power < counts.size(); ++power)
      counts[power] += counts[power - i];
  }
  return counts;
}

} // namespace

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double chance_of_luck(const std::vector<double>& faster, const std::vector<double>& slower) {
  std::ptrdiff_t inversions = 0;
  for (const double sample : faster)
    inversions += std::ranges::count_if(slower, [&](double other) { return other <= sample; });
  const std::vector<double> counts = orderings_by_inversions(faster.size(), slower.size());
  return std::accumulate(counts.begin(), counts.begin() + inversions + 1, 0.0) /
         std::accumulate(counts.begin(), counts.end(), 0.0);
}

bool beats_beyond_noise(const std::vector<double>& faster, const std::vector<double>& slower) {
  const std::size_t fewest = std::min(faster.size(), slower.size());
  if (fewest < 3)
    return false;
  // Three clean wins against three are one chance in twenty; more samples can show more.
  const double allowed_chance = fewest <= 5 ? 0.0501 : 0.02;
  return median(faster) * 1.03 <= median(slower) && chance_of_luck(faster, slower) <= allowed_chance;
}

} // namespace acclimate::trial
