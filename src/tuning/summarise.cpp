#include "tuning/summarise.h"

#include <algorithm>

namespace acclimate::tuning {
namespace {

LoopSummary summary_of(const Session& session, LoopId id, const instrument::Profile& profile) {
  const Loop& loop = session.program.loops[id];
  return {session.program.files[loop.range.file].path,
          loop.range.line,
          loop.function,
          profile.share_of(id),
          profile.of(id).entries,
          profile.of(id).trips};
}

std::vector<LoopSummary> summaries_of(const Session& session, const Finalist& winner,
                                      const instrument::Profile& profile) {
  std::vector<LoopSummary> loops;
  for (const Region* region : all_regions(winner.plan)) {
    LoopSummary& loop = loops.emplace_back(summary_of(session, region->loop, profile));
    loop.detail = describe(*region) + (region->guard.checks_at_run_time() ? ", under a run-time check" : "");
    const std::vector<LoopId> parts = loops_of(session.program, *region);
    loop.share = 0;
    for (const LoopId part : parts) {
      loop.share += profile.share_of(part);
      if (session.findings[part].tested)
        loop.traced = session.findings[part].reason;
    }
    const auto coverage = winner.coverage.find(region->loop);
    loop.coverage = coverage == winner.coverage.end() ? Coverage::Enclosed : coverage->second;
  }
  return loops;
}

std::string why_serial(const Session& session, LoopId loop) {
  const LoopFinding& finding = session.findings[loop];
  if (!finding.safe())
    return finding.reason;
  return (finding.tested ? finding.reason + ";" : "it is safe to move,") +
         " but no variant with it was shown to be both faster and correct";
}

/// A loop's share here is only the time that no moved loop covers, so a time-step loop around moved ones is
/// not listed.
std::vector<LoopSummary> hot_serial_loops(const Session& session, const Plan& plan,
                                          const instrument::Profile& profile) {
  constexpr double least_share = 0.05;
  constexpr std::size_t most_loops = 8;
  const std::set<LoopId> moved = moved_loops(session.program, plan);
  std::map<LoopId, double> shares;
  for (const auto& [nest, seconds] : profile.nests)
    if (std::ranges::none_of(nest, [&](LoopId loop) { return moved.contains(loop); }))
      for (const LoopId loop : nest)
        shares[loop] += seconds / profile.seconds;
  std::vector<LoopSummary> loops;
  for (const auto& [id, share] : shares) {
    // The loops of a nest often share one reason, which the outermost then gives for all.
    const LoopId parent = session.program.loops[id].parent;
    if (share < least_share ||
        (shares.contains(parent) && why_serial(session, parent) == why_serial(session, id)))
      continue;
    LoopSummary& loop = loops.emplace_back(summary_of(session, id, profile));
    loop.share = share;
    loop.detail = why_serial(session, id);
  }
  std::ranges::stable_sort(loops, std::greater{}, &LoopSummary::share);
  loops.resize(std::min(loops.size(), most_loops));
  return loops;
}

/// The time in loops that a trace could admit, and that no threads already run.
double traceable_share(const Session& session, const Plan& plan, const instrument::Profile& profile) {
  const std::set<LoopId> threaded = moved_loops(session.program, plan, true);
  double share = 0;
  for (const auto& [nest, seconds] : profile.nests) {
    if (std::ranges::none_of(nest, [&](LoopId loop) { return threaded.contains(loop); }) &&
        std::ranges::any_of(nest, [&](LoopId loop) { return session.findings[loop].hypothesis != nullptr; }))
      share += seconds / profile.seconds;
  }
  return share;
}

} // namespace

void summarise(Session& session, const Judge& judge, const Finalist* winner,
               const std::optional<instrument::Profile>& profile) {
  Result& result = session.result;
  const instrument::Profile times = profile.value_or(instrument::Profile());
  if (winner != nullptr) {
    result.moved = summaries_of(session, *winner, times);
  }
  if (!session.settings.trust_tests)
    result.traceable_share = traceable_share(session, winner != nullptr ? winner->plan : Plan(), times);
  result.left_serial = hot_serial_loops(session, winner != nullptr ? winner->plan : Plan(), times);
  for (const Case& test : judge.cases()) {
    for (trial::Allowance& allowance :
         session.settings.check.empty() ? test.reference.allowances() : std::vector<trial::Allowance>()) {
      if (judge.cases().size() > 1)
        allowance.where = test.test.name + ", " + allowance.where;
      result.allowances.push_back(std::move(allowance));
    }
    for (const auto& [name, bytes] : test.outputs)
      if (!bytes.empty() && std::ranges::count(result.compared, name) == 0)
        result.compared.push_back(name);
  }
  result.native_flags = session.project.native_flags();
  result.resumed_runs = session.bench.resumed_runs();
  result.costs.checks = session.bench.cost() - result.costs.search;
  result.seconds = session.budget.spent();
}

} // namespace acclimate::tuning
