#include "transform/regions.h"

namespace acclimate::transform {

Plan nest_regions(const Program& program, const Findings& findings, const Placement& place) {
  Plan plan;
  std::vector<Region*> open;
  for (LoopId id = 0; id < std::ssize(program.loops); ++id) {
    const Loop& loop = program.loops[id];
    // Loops are in source order. Nesting goes by the text, so that a lambda's loop is inside the one around
    // it.
    while (!open.empty() && (program.loops[open.back()->loop].range.file != loop.range.file ||
                             program.loops[open.back()->loop].range.end <= loop.range.begin))
      open.pop_back();
    const LoopFinding& finding = findings[id];
    std::optional<Parameters> parameters =
        finding.safe() ? place(id, open.empty() ? nullptr : open.back()) : std::nullopt;
    if (!parameters)
      continue;
    std::vector<Region>& siblings = open.empty() ? plan.regions : open.back()->children;
    siblings.push_back(
        {loop.id, id, std::move(*parameters), finding.guard, finding.privates, finding.reductions});
    open.push_back(&siblings.back());
  }
  return plan;
}

} // namespace acclimate::transform
