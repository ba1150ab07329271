#pragma once

#include "model/verdict.h"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace acclimate {

/// A loop that moves to a target, and how.
struct Region {
  std::string id; ///< The loop's stable id.
  LoopId loop = no_id;
  std::map<std::string, std::string> parameters; ///< The target's own, such as `mapping`.
  Guard guard;
  std::vector<PrivateObject> privates;
  std::vector<Reduction> reductions;
  std::vector<Region> children; ///< Regions nested in this one.
  LoopId last_loop = no_id;     ///< Set if it runs on through later statements of the block, up to this loop.
};

/// A whole variant. Edits are made once, from all of it.
struct Plan {
  std::vector<Region> regions;
};

/// One decision of the search. The first value always leaves the loop alone.
struct Gene {
  LoopId loop = no_id;
  /// Features joined by `+`, such as `threads+simd`. After `suggested`, earlier ones promise more.
  std::vector<std::string> values;
  std::size_t suggested = 0; ///< The value to try first if the loop is hot.
  std::vector<LoopId> spans; ///< Later sibling loops that some of its values take in.
};

/// For each gene, the index of the chosen value.
using Genome = std::vector<std::size_t>;

} // namespace acclimate
