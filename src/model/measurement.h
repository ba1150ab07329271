#pragma once

#include <map>
#include <string>

namespace acclimate {

/// What a run printed and wrote: the two streams below, and files by name.
using Outputs = std::map<std::string, std::string>;

inline constexpr const char* standard_output = "standard output";
inline constexpr const char* standard_error = "standard error";

inline constexpr const char* build_failure = "did not build: ";

/// One run of one variant on one test case.
struct Measurement {
  std::string
      failure; ///< Completes "the program ..."; empty if it exited with status 0 and passed `--check`.
  bool stopped = false; ///< It reached its time limit, which `seconds` then holds.
  double seconds = 0;
  double cpu_seconds = 0;
  Outputs outputs;
  Outputs probes; ///< What instrumentation recorded, by file name.

  [[nodiscard]] bool ok() const { return failure.empty(); }
  [[nodiscard]] bool built() const { return !failure.starts_with(build_failure); }
  bool operator==(const Measurement&) const = default;
};

} // namespace acclimate
