#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace acclimate::analysis {

/// Limits count work, not time, so that a verdict never depends on the machine.
inline constexpr std::size_t most_nested_loops = 16;
inline constexpr std::size_t most_nested_calls = 64;
inline constexpr std::size_t most_steps = 200'000;   ///< Tree nodes executed for one loop or function.
inline constexpr std::size_t most_accesses = 20'000; ///< In one loop, with its callees.
inline constexpr std::size_t most_terms = 200;       ///< In one polynomial.
inline constexpr std::size_t most_term_size = 2'000; ///< Of one value, written out in full.
inline constexpr std::size_t most_questions = 4'000; ///< Put to the integer solver for one loop.

/// A copy that a clause makes lives on a thread's stack, which can be as small as 2 MiB.
inline constexpr std::int64_t largest_private_bytes = std::int64_t{256} * 1024;

/// Ends the analysis of one loop or function, which becomes unknown. `what()` names the limit.
struct PastLimit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace acclimate::analysis
