#pragma once

#include "instrument/wrap.h"
#include "model/measurement.h"
#include "model/program.h"
#include "model/verdict.h"

namespace acclimate::instrument {

/// Makes the loops, which need a footprint, record the arrays and reductions that their first and third
/// entries write. `variant` may already move them.
[[nodiscard]] Rewrite recorded(Rewrite variant, const Program& program, const Findings& findings,
                               const std::vector<LoopId>& loops, const Spans& spans = {});

enum class Agreement : std::uint8_t {
  Same,
  Different,
  NoEvidence, ///< Nothing was written, or the data that differs may be addresses or padding.
};

struct RecordTolerance {
  double rtol = 0; ///< Of the largest value that the loop wrote in the same array.
  double atol = 0;
  bool exact = false;
};

/// Compares what two runs recorded for the loop. With `accurate`, from a run with widened sums, a value also
/// passes if it is at least as close to that as the original's.
[[nodiscard]] Agreement compare_records(LoopId loop, const Outputs& original, const Outputs& variant,
                                        const RecordTolerance& tolerance, const Outputs& accurate = {});

} // namespace acclimate::instrument
