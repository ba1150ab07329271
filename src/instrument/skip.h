#pragma once

#include "instrument/wrap.h"

namespace acclimate::instrument {

/// One build in which any one of the loops can be left out. It runs them all until `skipping` says otherwise.
[[nodiscard]] Rewrite skippable(Rewrite base, const Program& program, const std::vector<LoopId>& loops,
                                const Spans& spans = {});

/// The same build, with the environment that leaves out that loop.
[[nodiscard]] Rewrite skipping(Rewrite skippable, LoopId loop);

} // namespace acclimate::instrument
