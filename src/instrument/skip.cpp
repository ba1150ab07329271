#include "instrument/skip.h"

#include "instrument/wrap.h"

#include <fmt/format.h>

namespace acclimate::instrument {

Rewrite skippable(Rewrite base, const Program& program, const std::vector<LoopId>& loops) {
  std::vector<Wrap> wraps;
  wraps.reserve(loops.size());
  for (const LoopId loop : loops)
    wraps.push_back(
        {program.loops[loop].range, fmt::format("{{ if (!acclimate_skips({})) {{ ", loop), " } }"});
  return with_wraps(std::move(base), program, std::move(wraps));
}

Rewrite skipping(Rewrite skippable, LoopId loop) {
  skippable.environment["ACCLIMATE_SKIP"] = std::to_string(loop);
  return skippable;
}

} // namespace acclimate::instrument
