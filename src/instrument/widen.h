#pragma once

#include "model/edit.h"
#include "model/program.h"
#include "model/verdict.h"

namespace acclimate::instrument {

enum class Widening : std::uint8_t {
  Plain,
  Nudged, ///< Each result is then moved by a few units in its last place, to see whether the program
          ///< amplifies that.
};

/// Whether the loop has a sum or product of reals that `widened` would change.
[[nodiscard]] bool can_widen(const LoopFinding& finding);

/// Makes the loops accumulate `float` in `double` and `double` in `long double`, in the original order.
[[nodiscard]] Rewrite widened(Rewrite base, const Program& program, const Findings& findings,
                              const std::vector<LoopId>& loops, Widening widening = Widening::Plain);

} // namespace acclimate::instrument
