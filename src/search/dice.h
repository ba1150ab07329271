#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace acclimate::search {

/// The standard fixes the engine's output but not that of its distributions, so none is used.
class Dice {
public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  double fraction() { return std::ldexp(static_cast<double>(engine_() >> 11U), -53); }
  bool chance(double probability) { return fraction() < probability; }
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(fraction() * static_cast<double>(bound));
  }

private:
  std::mt19937_64 engine_;
};

} // namespace acclimate::search
