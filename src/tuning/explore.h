#pragma once

#include "targets/target.h"
#include "tuning/contest.h"
#include "tuning/regions.h"

namespace acclimate::tuning {

/// The best variant that a search found.
struct Finalist {
  const targets::Target* target = nullptr;
  Plan plan;
  Environment thread_settings; ///< Those that the search chose.
  Words flags;                 ///< Likewise.
  bool own_flags = false;      ///< It does without the flags of the judge's base.
  Trial trial;
  std::map<LoopId, Coverage> coverage;
};

/// The plan's edits and flags, on top of the judge's base.
[[nodiscard]] Rewrite rewrite_of(const Session& session, const Judge& judge, const Finalist& finalist);

/// The builds that show what its flags and its thread settings add.
[[nodiscard]] Controls controls_of(const Session& session, const Judge& judge, const Finalist& finalist);

/// Searches the target's genes, leaving time for the checks that follow. Nothing if no variant ran correctly.
[[nodiscard]] std::optional<Finalist> explore(Session& session, Judge& judge, const targets::Target& target,
                                              const Baselines& baselines,
                                              const std::optional<instrument::Profile>& profile);

/// Such as "threads on main.c:12, simd on main.c:14".
[[nodiscard]] std::string describe(const Session& session, const Plan& plan);

} // namespace acclimate::tuning
