#include "tuning/tune.h"

#include "analysis/analyze.h"
#include "frontend/parse.h"
#include "tuning/contest.h"
#include "tuning/coverage.h"
#include "tuning/summarise.h"
#include "tuning/trust.h"

#include <fmt/format.h>

#include <algorithm>

namespace acclimate::tuning {
namespace {

using OptionalProfile = std::optional<instrument::Profile>;

void analyse(Session& session) {
  session.begin("Analysing");
  session.program = frontend::parse(session.project.tree(), session.project.commands());
  for (const std::string& warning : session.project.reconcile(session.program))
    session.note(warning);
  session.findings = analysis::analyze(session.program);
}

std::optional<Finalist> search_targets(Session& session, Judge& judge, const Baselines& baselines,
                                       const OptionalProfile& profile) {
  std::optional<Finalist> best;
  for (const std::string& name : session.settings.targets) {
    const targets::Target* target = targets::find_target(name);
    std::optional<Finalist> finalist =
        target == nullptr ? std::nullopt : explore(session, judge, *target, baselines, profile);
    if (finalist && (!best || finalist->trial.cost < best->trial.cost))
      best = std::move(finalist);
  }
  return best;
}

std::string why_nothing_was_found(const Session& session, const Judge& judge) {
  if (std::ranges::none_of(session.findings, &LoopFinding::safe))
    return "no loop is proven safe to move. `acclimate analyze` gives the reason for each";
  if (session.budget.available() <= 0)
    return "the budget ran out before any variant was measured. Run the same command again, or raise "
           "--budget: what was measured is kept";
  if (session.result.trials == 0)
    return fmt::format("the loops that are safe to move{} hold too little of the run time",
                       judge.is_exact() ? " without a change of rounding" : "");
  return session.result.rejections.empty() ? "no variant ran faster than the original"
                                           : "no variant was both fast enough and correct";
}

/// A long run is the point of `--confirm`, so the budget does not bind it.
std::string confirm_at_full_size(Session& session, const Judge& judge, const Rewrite& winner) {
  constexpr double a_year = 3e7;
  session.begin("Confirming at full size");
  session.budget.reserve(-a_year);
  std::vector<Case> cases;
  cases.push_back(study_full_size(session, judge.cases()));
  const double original_seconds = cases.front().seconds;
  Judge full_size(session, std::move(cases));
  full_size.set_base(judge.base());
  const Trial trial = full_size.try_variant(winner, {.fresh = true});
  if (!trial.ok())
    return "under --confirm the best variant " + trial.problem();
  if (session.settings.metric.empty() && trial.seconds > (1.2 * original_seconds) + 0.1)
    return fmt::format("under --confirm the best variant took {:.3g} s and the original {:.3g} s (measured)",
                       trial.seconds, original_seconds);
  session.result.confirmed_at_full_size = true;
  return {};
}

/// Decides between the finalist and the original.
void select(Session& session, Judge& judge, const Baselines& baselines,
            const std::optional<Finalist>& finalist) {
  Result& result = session.result;
  std::optional<Contender> variant;
  if (finalist && !finalist->plan.regions.empty())
    variant = {rewrite_of(session, judge, *finalist), finalist->trial};
  const Contest contest = hold_contest(session, judge, baselines, variant,
                                       variant ? controls_of(session, judge, *finalist) : Controls());
  result.times = contest.times;
  result.stays_because = variant ? contest.variant_loses_because : why_nothing_was_found(session, judge);
  if (finalist && variant) {
    result.target = finalist->target->name();
    result.variant_verified =
        !contest.variant_failed && std::ranges::none_of(finalist->coverage, [](const auto& entry) {
          return entry.second == Coverage::None;
        });
    if (result.won() && !session.settings.confirm.empty()) {
      result.stays_because = confirm_at_full_size(session, judge, variant->rewrite);
      result.variant_verified = result.variant_verified && result.won();
    }
  }
  if (variant && result.won())
    result.rewrite = variant->rewrite;
  else if (baselines.native && contest.native_beats_own)
    result.rewrite = baselines.native->rewrite;
  // The build is at hand unless --confirm has pushed it out.
  session.budget.reserve(-session.settings.build_timeout.value);
  result.build = session.bench.build({result.rewrite});
  result.build.environment = result.rewrite.environment;
}

} // namespace

const Result& tune(Session& session) {
  // The original runs before the analysis, which takes longer, so that a mistake in a test case shows at
  // once.
  Judge judge(session, study_cases(session));
  Baselines baselines{own_build(judge)};
  analyse(session);

  OptionalProfile profile;
  std::optional<Finalist> finalist;
  try {
    measure_baselines(session, judge, baselines);
    profile = profile_original(session, judge);
    if (profile && session.settings.trust_tests)
      admit_tested_loops(session, judge.cases(), *profile);
    finalist = search_targets(session, judge, baselines, profile);
  } catch (const trial::OutOfTime&) {
    session.note("The budget ran out before the search began.");
  }
  if (finalist)
    check_coverage(session, judge, *finalist, baselines, profile);
  select(session, judge, baselines, finalist);
  summarise(session, judge, finalist && session.result.won() ? &*finalist : nullptr, profile);
  return session.result;
}

} // namespace acclimate::tuning
