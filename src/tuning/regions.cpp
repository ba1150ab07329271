#include "tuning/regions.h"

#include <algorithm>

namespace acclimate::tuning {
namespace {

void collect(const std::vector<Region>& regions, std::vector<const Region*>& all) {
  for (const Region& region : regions) {
    all.push_back(&region);
    collect(region.children, all);
  }
}

} // namespace

bool has_feature(std::string_view value, std::string_view feature) {
  return value.find(feature) != std::string_view::npos;
}

std::string describe(const Region& region) {
  const auto mapping = region.parameters.find("mapping");
  return mapping == region.parameters.end() ? "moved" : mapping->second;
}

std::vector<const Region*> all_regions(const Plan& plan) {
  std::vector<const Region*> all;
  collect(plan.regions, all);
  return all;
}

bool starts_threads(const Region& region) {
  return has_feature(describe(region), "threads") || std::ranges::any_of(region.children, starts_threads);
}

std::vector<LoopId> loops_of(const Program& program, const Region& region) {
  std::vector<LoopId> loops{region.loop};
  for (LoopId loop = region.loop + 1; region.last_loop != no_id && loop <= region.last_loop; ++loop)
    if (program.loops[loop].range.begin >= program.loops[loops.back()].range.end)
      loops.push_back(loop);
  return loops;
}

std::set<LoopId> moved_loops(const Program& program, const Plan& plan, bool threaded_only) {
  std::set<LoopId> moved;
  for (const Region* region : all_regions(plan))
    if (!threaded_only || has_feature(describe(*region), "threads"))
      for (const LoopId loop : loops_of(program, *region))
        moved.insert(loop);
  return moved;
}

} // namespace acclimate::tuning
