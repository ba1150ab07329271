#pragma once

#include "support/process.h"

namespace acclimate::instrument {

/// A clock that moves one step each time that the program reads it, whatever time passes.
struct ScriptedClock {
  double step = 0;      ///< In seconds; 0 stops the clock.
  bool shifted = false; ///< It starts about a second later.
};

/// The name under which the run's shared folder must hold clock_library().
inline constexpr const char* clock_library_name = "scripted_clock.so";

[[nodiscard]] fs::path clock_library();

/// The environment that puts a dynamically linked program under the clock.
[[nodiscard]] Environment environment_for(const ScriptedClock& clock);

} // namespace acclimate::instrument
