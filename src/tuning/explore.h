#pragma once

#include "targets/target.h"
#include "tuning/baselines.h"

namespace acclimate::tuning {

/// The best variant that a search found.
struct Finalist {
  const targets::Target* target = nullptr;
  Plan plan;
  Environment environment; ///< For its threads.
  Trial trial;
  std::map<LoopId, Coverage> coverage;
};

/// The plan's edits and flags, on top of the judge's base.
[[nodiscard]] Rewrite rewrite_of(const Session& session, const Judge& judge, const Finalist& finalist);

/// Searches the target's genes, leaving time for the checks that follow. Nothing if no variant ran correctly.
[[nodiscard]] std::optional<Finalist> explore(Session& session, Judge& judge, const targets::Target& target,
                                              const Baselines& baselines,
                                              const std::optional<instrument::Profile>& profile);

/// Such as "threads on main.c:12, simd on main.c:14".
[[nodiscard]] std::string describe(const Session& session, const Plan& plan);

/// How the region moves, such as "threads".
[[nodiscard]] std::string describe(const Region& region);

/// Every region of the plan, parents first.
[[nodiscard]] std::vector<const Region*> all_regions(const Plan& plan);

} // namespace acclimate::tuning
