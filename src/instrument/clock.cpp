#include "instrument/clock.h"

#include "support/home.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

namespace acclimate::instrument {
namespace {

/// Adds to the list that the variable holds in acclimate's own environment.
void extend(Environment& environment, const char* name, const std::string& value) {
  const char* inherited = std::getenv(name);
  environment[name] = inherited == nullptr || *inherited == '\0' ? value : inherited + (":" + value);
}

} // namespace

fs::path clock_library() {
  return helper_path(clock_library_name);
}

Environment environment_for(const ScriptedClock& clock) {
  Environment environment{
      {"ACCLIMATE_CLOCK", fmt::format("{} {:d}", std::llround(clock.step * 1e9), clock.shifted)}};
  // LD_PRELOAD can't hold a path with a blank, but the search path can.
  extend(environment, "LD_PRELOAD", clock_library_name);
  extend(environment, "LD_LIBRARY_PATH", "{shared}");
  extend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return environment;
}

} // namespace acclimate::instrument
