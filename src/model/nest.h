#pragma once

#include "model/guard.h"
#include "model/loop.h"

#include <cstddef>
#include <string>
#include <vector>

namespace acclimate {

/// One loop of a stage. Its text is the user's own.
struct NestLoop {
  std::string index;
  std::string header;      ///< `for (...)`.
  std::string declaration; ///< What stands before the index if the header declares it, such as `int `.
  std::string type;        ///< An integer type like the index's.
  /// If it counts up by one, it runs from `first` to just before `limit`. Otherwise both are empty.
  std::string first;
  std::string limit;
  /// Where those depend on an outer index, these hold all their values. Otherwise both are empty.
  std::string widest_first;
  std::string widest_limit;
  bool independent = false; ///< It may stand at any depth, and run in threads or SIMD lanes.
  bool uneven = false;      ///< Another loop's bounds depend on its index.
  int tile = 0;             ///< The length of its tiles; 0 if it has none.
  std::string tile_index;   ///< A new name for where its tile starts.
  bool operator==(const NestLoop&) const = default;
};

/// An array element for which the rewritten statements use a local copy.
struct LocalCopy {
  std::string name;
  std::string element;
  std::string sample; ///< An expression of the element's type that names no index.
  bool operator==(const LocalCopy&) const = default;
};

/// A perfect nest.
struct Stage {
  std::vector<NestLoop> loops; ///< Outermost first.
  std::size_t outside = 0;     ///< How many of them stand outside the loops over tiles.
  std::vector<std::string> statements;
  std::vector<std::string> temporaries; ///< Scalars from outside that each iteration sets before it reads.
  bool in_lanes = false;                ///< The innermost loop suits SIMD.
  /// If not 0, that many iterations of the last loop but one run within each iteration of the last.
  int jam = 0;
  std::string jam_index;               ///< A new name for where a jam starts.
  std::vector<std::string> jammed;     ///< The statements in terms of the local copies.
  std::vector<LocalCopy> accumulators; ///< Written elements that stay the same through a jam.
  std::vector<LocalCopy> packs;        ///< Read elements, as NAME[..][..] over a tile of the last two loops.
  bool operator==(const Stage&) const = default;
};

/// Stages that, run one after another, do what the original does, provided that the guard passes.
struct Schedule {
  std::string name; ///< `tile`, `interchange`, `distribute` or `fuse`.
  Guard guard;
  std::vector<Stage> stages;
  std::vector<LoopId> fused; ///< The later loops that it takes in.
  bool operator==(const Schedule&) const = default;
};

/// The proven ways to restructure a loop, the most promising first.
struct Nest {
  std::vector<Schedule> schedules;
  bool operator==(const Nest&) const = default;
};

/// Threads go on the outermost loop, which may be one over tiles.
[[nodiscard]] inline bool can_use_threads(const Stage& stage) {
  for (const NestLoop& loop : stage.loops)
    if (stage.outside == 0 && loop.tile > 0 && loop.independent)
      return true;
  return stage.loops.front().independent;
}

} // namespace acclimate
