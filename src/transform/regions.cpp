#include "transform/regions.h"

#include <algorithm>

namespace acclimate::transform {

const Schedule* schedule_of(const LoopFinding& finding, const Parameters& parameters) {
  const auto name = parameters.find("restructure");
  if (name == parameters.end() || !finding.nest)
    return nullptr;
  const auto schedule = std::ranges::find(finding.nest->schedules, name->second, &Schedule::name);
  return schedule != finding.nest->schedules.end() ? &*schedule : nullptr;
}

Plan nest_regions(const Program& program, const Findings& findings, const Placement& place) {
  Plan plan;
  std::vector<Region*> open;
  SourceRange restructured;
  for (LoopId id = 0; id < std::ssize(program.loops); ++id) {
    const Loop& loop = program.loops[id];
    if (loop.range.file == restructured.file && loop.range.begin < restructured.end)
      continue;
    // Loops are in source order. Nesting goes by the text, so that a lambda's loop is inside the one around
    // it.
    while (!open.empty() && (program.loops[open.back()->loop].range.file != loop.range.file ||
                             program.loops[open.back()->loop].range.end <= loop.range.begin))
      open.pop_back();
    const LoopFinding& finding = findings[id];
    std::optional<Parameters> parameters =
        finding.safe() || finding.nest ? place(id, open.empty() ? nullptr : open.back()) : std::nullopt;
    if (!parameters)
      continue;
    std::vector<Region>& siblings = open.empty() ? plan.regions : open.back()->children;
    if (const Schedule* schedule = schedule_of(finding, *parameters)) {
      siblings.push_back({loop.id, id, std::move(*parameters), schedule->guard});
      if (!schedule->fused.empty())
        siblings.back().last_loop = schedule->fused.back();
      restructured = program.loops[schedule->fused.empty() ? id : schedule->fused.back()].range;
      continue;
    }
    siblings.push_back(
        {loop.id, id, std::move(*parameters), finding.guard, finding.privates, finding.reductions});
    open.push_back(&siblings.back());
  }
  return plan;
}

} // namespace acclimate::transform
