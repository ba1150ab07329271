#pragma once

#include "model/plan.h"
#include "targets/multicore/loop_trees.h"

namespace acclimate::targets {

/// Safe loops that can share one parallel region, each still ending in a barrier.
struct Team {
  LoopId root = no_id;
  std::vector<LoopId> members;
  /// Every thread runs `root`, whose body is just the members. Otherwise it is the first of them.
  bool around = false;
  Guard guard; ///< Those of all the members. Nothing that the team does can change it.
  std::vector<PrivateObject> privates;
};

/// The team that is the body of a serial loop, or that starts with a safe one and takes in all that it can of
/// the loops that follow.
[[nodiscard]] std::optional<Team> team_at(const LoopTrees& trees, const Findings& findings, LoopId root);

/// Puts the members under a region for the team, if each is an outermost region with plain threads.
void gather_team(const Program& program, const Team& team, Plan& plan);

} // namespace acclimate::targets
