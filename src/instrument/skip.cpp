#include "instrument/skip.h"

#include <fmt/format.h>

namespace acclimate::instrument {

Rewrite skippable(Rewrite base, const Program& program, const std::vector<LoopId>& loops,
                  const Spans& spans) {
  std::vector<Wrap> wraps;
  wraps.reserve(loops.size());
  for (const LoopId loop : loops)
    for (const LoopId part : span_of(spans, loop))
      wraps.push_back(
          {program.loops[part].range, fmt::format("{{ if (!acclimate_skips({})) {{ ", loop), " } }"});
  return with_wraps(std::move(base), program, std::move(wraps));
}

Rewrite skipping(Rewrite skippable, LoopId loop) {
  skippable.environment["ACCLIMATE_SKIP"] = std::to_string(loop);
  return skippable;
}

} // namespace acclimate::instrument
