#pragma once

#include "model/edit.h"
#include "model/hypothesis.h"
#include "model/measurement.h"
#include "model/program.h"

namespace acclimate::instrument {

/// One build can trace so many loops.
inline constexpr std::size_t most_traced_loops = 256;

/// What the iterations did with one of Hypothesis::candidates, in any entry to the loop.
struct ScratchUse {
  bool shared = false;         ///< One wrote over what another had written.
  bool read_unwritten = false; ///< One read a byte that it had not written.
  bool left_behind = false;    ///< An earlier one wrote a byte that the last did not.
  bool partly_written = false; ///< The last did not write all of it.
  bool overlaps = false;       ///< Another candidate, or memory that is copied anyway, shares a byte with it.
  bool read_after = false;     ///< What one wrote was read after the loop.
};

/// Two iterations of one entry that touched the same byte, in a way that no private copy would mend.
struct TracedDependence {
  enum class Kind : std::uint8_t { Flow, Anti, Output };
  Kind kind = Kind::Flow;
  std::uint64_t earlier = 0; ///< Iterations count from 0.
  std::uint64_t later = 0;
  std::optional<std::size_t> candidate; ///< The one that holds the byte.
};

/// What runs showed of one loop. The counts mean nothing once there is a dependence.
struct LoopTrace {
  std::optional<TracedDependence> dependence;
  bool hidden = false;     ///< It was entered, unseen, while a loop was being traced.
  bool unfinished = false; ///< An entry was not followed to the loop's end.
  std::uint64_t entries = 0;
  std::uint64_t iterations = 0;
  std::uint64_t longest = 0;              ///< The most iterations of one entry.
  std::map<std::size_t, ScratchUse> uses; ///< By index of candidate.

  /// Adds the probes of one run. `index` is the loop's place among those given to `traceable`.
  void add(const Outputs& probes, std::size_t index);
};

/// Why a trace could miss an access of the loop, which has a hypothesis; empty if it would see them all.
[[nodiscard]] std::string why_untraceable(const Program& program, const Findings& findings, LoopId loop);

/// The original, built so that any of the loops can be traced. It must link `trace_source`.
[[nodiscard]] Rewrite traceable(const Program& program, const Findings& findings,
                                const std::vector<LoopId>& loops);

/// Chooses loops by their places. A run ends early, with status 0, once each of them has shown a dependence.
[[nodiscard]] Rewrite tracing(Rewrite traceable, const std::vector<std::size_t>& indices);

[[nodiscard]] std::string trace_source();

} // namespace acclimate::instrument
