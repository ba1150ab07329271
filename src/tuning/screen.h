#pragma once

#include "tuning/judge.h"
#include "tuning/lineup.h"

namespace acclimate::tuning {

/// What a screening needs from the search around it.
struct Screener {
  Session& session;
  const Case& test;
  const Space& space;
  const instrument::Profile& profile;
  std::function<Rewrite(const Genome&)> rewrite;
  /// Whether there is time for so many builds of one variant, and a run.
  std::function<bool(double builds)> can_afford;
};

/// Races the moves against the genome, in builds that hold many versions of each hot nest. No output is
/// checked, so the winners still need a clean build and run. Nothing if no such build could be made and run.
[[nodiscard]] std::optional<search::Screening> screen(const Screener& screener, Genome genome,
                                                      const std::vector<search::Move>& moves);

} // namespace acclimate::tuning
