#pragma once

#include "instrument/profile.h"
#include "instrument/versions.h"
#include "search/guided.h"
#include "search/race.h"
#include "targets/target.h"

namespace acclimate::tuning {

/// The choices that a search has, and the program that they are about.
struct Space {
  const Program& program;
  const Findings& findings;
  const targets::Target& target;
  const std::vector<Gene>& genes;

  /// Values past the last gene are ignored.
  [[nodiscard]] Plan plan(Genome genome) const;
};

/// Moves that can be raced in one build, by site. The first three lists run in step.
struct Lineup {
  std::vector<instrument::Site> places;
  std::vector<search::Site> sites;
  std::vector<std::vector<search::Move>> options; ///< A site's first option changes nothing.
  double share = 0;                               ///< Of the original's time, in all sites.
  std::vector<search::Move> postponed;            ///< They may fit a later race.
  std::vector<search::Move> unfit;                ///< Only a whole run can score them.
};

/// The moves that leave out an outermost region of a plan.
struct Simplification {
  search::Move whole;
  search::Move within; ///< Leaves the region itself, and its threads.
};

[[nodiscard]] std::vector<Simplification>
simplifications(const Space& space, const instrument::Profile& profile, const Genome& genome);

/// Groups the moves by the statements that they change. With `narrow_only` it postpones those that would join
/// a threaded region's site to others. Moves that give the same plan count once.
[[nodiscard]] Lineup line_up(const Space& space, const instrument::Profile& profile, const Genome& genome,
                             std::vector<search::Move> moves, bool narrow_only);

} // namespace acclimate::tuning
