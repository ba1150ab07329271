#include "tuning/contest.h"

#include "trial/statistics.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace acclimate::tuning {
namespace {

constexpr std::size_t fewest_rounds = 3;
constexpr std::size_t most_rounds = 15;

/// Each run also pays for its sandbox and its check.
constexpr double overhead = 0.1;

struct Lane {
  const Contender* contender = nullptr;
  std::size_t rounds = most_rounds;
  std::vector<double> costs;
  std::string problem;

  [[nodiscard]] double median() const { return costs.empty() ? contender->trial.cost : trial::median(costs); }
};

/// A baseline that is far behind the other decides nothing, so a long run of it is not repeated.
std::size_t rounds_for(const Contender& baseline, const Baselines& baselines) {
  const bool far_behind = baseline.trial.cost > 1.5 * baselines.faster().trial.cost;
  if (!far_behind)
    return most_rounds;
  return baseline.trial.seconds < 2 ? fewest_rounds : 1;
}

double time_for(std::size_t rounds, const Baselines& baselines, const Trial& variant) {
  const auto runs = [](std::size_t count, const Trial& trial) {
    return static_cast<double>(count) * (trial.seconds + overhead);
  };
  double seconds = runs(rounds, variant) +
                   runs(std::min(rounds, rounds_for(baselines.own, baselines)), baselines.own.trial);
  if (baselines.native)
    seconds += runs(std::min(rounds, rounds_for(*baselines.native, baselines)), baselines.native->trial);
  return 1.2 * seconds;
}

/// A small gain is what luck looks like, and a variant with nothing to give must all but never win.
double allowed_luck(const Lane& challenger, const Lane& baseline, double for_large_gain) {
  return baseline.median() < 1.1 * challenger.median() ? 0.002 : for_large_gain;
}

/// Whether the challenger, which is the first lane, is behind some other or surely ahead of all.
bool is_settled(std::span<const Lane> lanes) {
  const Lane& challenger = lanes[0];
  const auto is_ahead = [&](const Lane& lane) { return lane.median() < challenger.median(); };
  const auto is_surely_behind = [&](const Lane& lane) {
    return lane.costs.size() < challenger.costs.size() ||
           trial::chance_of_luck(challenger.costs, lane.costs) < allowed_luck(challenger, lane, 0.005);
  };
  return std::any_of(lanes.begin() + 1, lanes.end(), is_ahead) ||
         std::all_of(lanes.begin() + 1, lanes.end(), is_surely_behind);
}

void run_round(Judge& judge, std::vector<Lane>& lanes, std::size_t round) {
  for (std::size_t turn = 0; turn < lanes.size(); ++turn) {
    Lane& lane = lanes[(turn + round) % lanes.size()];
    if (round >= lane.rounds)
      continue;
    const Trial trial = judge.try_variant(lane.contender->rewrite, {.fresh = true});
    if (!trial.ok())
      lane.problem = trial.problem();
    if (trial.ran())
      lane.costs.push_back(trial.cost);
  }
}

/// The first lane is the challenger, and those past `deciding` only run along. Returns the rounds that were
/// completed.
std::size_t run_rounds(Session& session, Judge& judge, std::vector<Lane>& lanes, std::size_t deciding) {
  constexpr std::size_t fewest_to_settle = 5;
  std::size_t round = 0;
  try {
    while (round < most_rounds && lanes[0].problem.empty()) {
      const double started = session.budget.spent();
      run_round(judge, lanes, round++);
      if (round >= fewest_rounds && session.budget.available() < 1.1 * (session.budget.spent() - started))
        break;
      if (round >= fewest_to_settle && is_settled(std::span(lanes).first(deciding)))
        break;
    }
  } catch (const trial::OutOfTime&) {
    --round;
  }
  return round;
}

/// A baseline with too few runs for the test was far behind the other, and need only be behind the challenger
/// too.
bool beats(const Lane& challenger, const Lane& baseline) {
  return baseline.rounds < fewest_rounds ? challenger.median() < baseline.median()
                                         : trial::beats_beyond_noise(challenger.costs, baseline.costs) &&
                                               trial::chance_of_luck(challenger.costs, baseline.costs) <=
                                                   allowed_luck(challenger, baseline, 1);
}

std::string why_variant_loses(std::span<const Lane> lanes, const Times& times) {
  if (!lanes[0].problem.empty())
    return "in the final runs the best variant " + lanes[0].problem;
  if (times.rounds < fewest_rounds)
    return "the budget ran out before the best variant could be compared with the original in fresh runs. "
           "Run the same command "
           "again, or raise --budget: the trials are kept";
  const auto by_evidence = [](const Lane& lane) {
    return std::pair(lane.costs.size() < fewest_rounds, lane.median());
  };
  if (lanes[0].median() < times.baseline() &&
      beats(lanes[0], *std::ranges::min_element(lanes.begin() + 1, lanes.end(), {}, by_evidence)))
    return {};
  return fmt::format(
      "the best variant was not faster beyond noise: {:.2f}x (measured) in {} rounds of fresh runs",
      times.baseline() / lanes[0].median(), times.rounds);
}

} // namespace

double time_for_contest(const Baselines& baselines, const Trial& variant, double budget) {
  return std::max(time_for(fewest_rounds, baselines, variant),
                  std::min(time_for(7, baselines, variant), budget / 4));
}

Contest hold_contest(Session& session, Judge& judge, const Baselines& baselines,
                     const std::optional<Contender>& variant, const Controls& controls) {
  std::vector<Lane> lanes;
  if (variant)
    lanes.push_back({&*variant});
  // Until it has run, it counts as no faster than the other baselines.
  const Contender flags_alone{controls.flags_alone.value_or(Rewrite()), baselines.own.trial};
  if (controls.flags_alone)
    lanes.push_back({&flags_alone});
  if (baselines.native)
    lanes.push_back({&*baselines.native, rounds_for(*baselines.native, baselines)});
  lanes.push_back({&baselines.own, rounds_for(baselines.own, baselines)});
  const std::size_t deciding = lanes.size();
  const Contender default_threads{controls.default_threads.value_or(Rewrite())};
  if (variant && controls.default_threads)
    lanes.push_back({&default_threads});
  const bool flags_may_gain = baselines.native && baselines.native->trial.ok() &&
                              baselines.native->trial.cost * 1.05 < baselines.own.trial.cost;

  Contest contest;
  const bool hopeless =
      variant && session.budget.available() < time_for(fewest_rounds, baselines, variant->trial) / 2;
  if ((variant || flags_may_gain) && !hopeless) {
    session.begin("Comparing in fresh runs");
    session.budget.reserve(session.budget.total() / 100); // For writing the result.
    contest.times.rounds = run_rounds(session, judge, lanes, deciding);
  }
  for (const Lane& lane : lanes) {
    if (lane.contender == &flags_alone && !lane.costs.empty())
      contest.times.flags_alone = lane.median();
    if (lane.contender == &default_threads && !lane.costs.empty())
      contest.times.default_threads = lane.median();
  }
  const Lane& own = lanes[deciding - 1];
  contest.times.own = own.median();
  if (baselines.native) {
    const Lane& native = lanes[deciding - 2];
    contest.times.native = native.median();
    contest.native_beats_own =
        baselines.native->trial.ok() && native.problem.empty() && !native.costs.empty() && beats(native, own);
  }
  if (variant) {
    contest.times.variant = lanes[0].median();
    contest.variant_failed = !lanes[0].problem.empty();
    contest.variant_loses_because = why_variant_loses(std::span(lanes).first(deciding), contest.times);
  }
  if (!own.problem.empty()) {
    contest.native_beats_own = false;
    contest.variant_loses_because = "the original is not repeatable: in the final runs it " + own.problem;
  }
  return contest;
}

} // namespace acclimate::tuning
