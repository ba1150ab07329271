#pragma once

#include "model/verdict.h"

namespace acclimate {

/// Memory that threads could have copies of, if a trace shows that each iteration reads only what it
/// wrote there, and that nothing reads those values after the loop.
struct PossibleScratch {
  PrivateObject object; ///< Its copies start empty and are thrown away.
  Span span;            ///< All of it, as C that is valid just before the loop.
};

/// What would hold of an `unknown` loop if no iteration depended on another through memory. Its header, its
/// scalars and its freedom from ordered effects are proven.
struct Hypothesis {
  LoopFinding finding; ///< With the guard, private objects and reductions that are known to be needed.
  std::vector<PossibleScratch> candidates;
  std::vector<Span> copied; ///< The memory of those private objects and reductions, and of the index.
};

} // namespace acclimate
