#pragma once

#include "tuning/baselines.h"

namespace acclimate::tuning {

/// The outcome of fresh runs, interleaved so that a change in the machine's load falls on all alike. A search
/// picks whatever was lucky, so none of its times decides anything.
struct Contest {
  Times times;
  std::string variant_loses_because; ///< Empty if it beat the faster baseline beyond noise.
  bool variant_failed = false;       ///< It crashed or gave other results in one of these runs.
  bool native_beats_own = false;     ///< Beyond noise, and with the same results.
};

/// Builds that differ from the variant in one respect, to tell the sources of its gain apart.
struct Controls {
  std::optional<Rewrite> flags_alone;     ///< One more baseline to beat.
  std::optional<Rewrite> default_threads; ///< It decides nothing.
};

/// Without a variant, it only compares the baselines, and only if the flags promise a gain.
[[nodiscard]] Contest hold_contest(Session& session, Judge& judge, const Baselines& baselines,
                                   const std::optional<Contender>& variant, const Controls& controls);

/// The time to keep for it: that of the fewest rounds that can show a gain, or of more if `budget` has room
/// for them.
[[nodiscard]] double time_for_contest(const Baselines& baselines, const Trial& variant, double budget);

} // namespace acclimate::tuning
