#include "search/race.h"

#include "search/dice.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>

namespace acclimate::search {
namespace {

/// A program whose sites take turns, lap by lap, on a machine whose load changes from run to run.
struct Simulation {
  struct Nest {
    std::vector<double> laps;    ///< The seconds of each under option 0.
    std::vector<double> factors; ///< Of each option; `failed` for one that crashes.
  };
  std::vector<Nest> nests;
  double noise = 0; ///< How much the load may slow a run, and then a lap.
  Dice dice{1};
  int runs = 0;

  std::optional<Heat> run(const Schedule& schedule, double limit) {
    ++runs;
    const double load = 1 + (noise * dice.fraction());
    Heat heat{std::vector<std::vector<double>>(nests.size())};
    for (std::size_t lap = 0; lap < 128; ++lap)
      for (std::size_t site = 0; site < nests.size(); ++site) {
        if (lap >= nests[site].laps.size())
          continue;
        const double factor = nests[site].factors[lap < schedule[site].size() ? schedule[site][lap] : 0];
        const double seconds = nests[site].laps[lap] * factor * load * (dice.chance(noise / 2) ? 2 : 1);
        if (seconds == failed || heat.seconds + seconds > limit) {
          heat.cut = {site, lap, seconds == failed ? failed : limit - heat.seconds};
          return heat;
        }
        heat.seconds += seconds;
        heat.laps[site].push_back(seconds);
      }
    return heat;
  }

  std::vector<Standing> standings(bool simpler = false) {
    std::vector<Site> sites;
    sites.reserve(nests.size());
    for (const Nest& nest : nests)
      sites.push_back({std::vector<bool>(nest.factors.size(), simpler)});
    return race(sites, [&](const Schedule& schedule, int, double limit) { return run(schedule, limit); })
        .value();
  }
};

TEST(Race, AFewRunsScoreHundredsOfOptionsUnderNoise) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Simulation program{.noise = 0.3, .dice = Dice(seed)};
    Dice factors(7);
    for (int site = 0; site < 50; ++site) {
      program.nests.push_back({std::vector<double>(100, 0.001), {1}});
      for (int option = 0; option < 8; ++option)
        program.nests.back().factors.push_back(0.5 + factors.fraction());
    }
    const std::vector<Standing> standings = program.standings();
    double found = 0;
    double best = 0;
    for (std::size_t site = 0; site < standings.size(); ++site) {
      found += program.nests[site].factors[standings[site].winner];
      best += std::ranges::min(program.nests[site].factors);
    }
    EXPECT_LT(found, 1.02 * best);
    EXPECT_LE(program.runs, 5);
  }
}

TEST(Race, LapsOfAnotherSizeDoNotCount) {
  // A cycle through four grids, which would always hand the finest to the same one of four options.
  Simulation program{{{{}, {1, 1.2, 0.7, 1.1}}}};
  for (int cycle = 0; cycle < 6; ++cycle)
    program.nests[0].laps.insert(program.nests[0].laps.end(), {0.512, 0.064, 0.008, 0.001});
  const Standing standing = program.standings()[0];
  EXPECT_EQ(standing.winner, 2U);
  EXPECT_NEAR(standing.gain, 0.3, 1e-9);
}

TEST(Race, NestsThatRunOnceShareTheirRuns) {
  Simulation program{{{{1}, {1, 2, 0.5, 0.9, 1.5}}, {{1}, {1, 0.95, 1.4, 1.4, 0.3}}}};
  const std::vector<Standing> standings = program.standings();
  EXPECT_EQ(standings[0].winner, 2U);
  EXPECT_EQ(standings[1].winner, 4U);
  EXPECT_LE(program.runs, 6);
}

TEST(Race, AnOptionThatCrashesOrHangsCostsOnlyItself) {
  Simulation program{{{std::vector<double>(40, 0.01), {1, failed, 1000, 0.6}}, {{1}, {1, 0.5}}}};
  const std::vector<Standing> standings = program.standings();
  EXPECT_EQ(standings[0].winner, 3U);
  EXPECT_EQ(standings[0].ratios[1], failed);
  EXPECT_EQ(standings[1].winner, 1U);
}

TEST(Race, ATieGoesToTheSimplerOptionOrElseStays) {
  Simulation program{{{std::vector<double>(100, 0.01), {1, 1.01}}}};
  EXPECT_EQ(program.standings(true)[0].winner, 1U);
  program.nests[0].factors[1] = 0.995;
  EXPECT_EQ(program.standings(false)[0].winner, 0U);
}

TEST(Race, ASiteThatIsNeverEnteredHasNoScores) {
  Simulation program{{{{}, {1, 0.1}}, {{1}, {1, 0.5}}}};
  EXPECT_FALSE(program.standings()[0].ratios[1].has_value());
}

TEST(Race, WithoutNoiseNoWinnerIsSlower) {
  EXPECT_TRUE(rc::check([] {
    Simulation program;
    for (int site = *rc::gen::inRange(1, 5); site > 0; --site) {
      program.nests.push_back({std::vector<double>(*rc::gen::inRange<std::size_t>(1, 60), 0.1), {1}});
      for (int option = *rc::gen::inRange(1, 10); option > 0; --option)
        program.nests.back().factors.push_back(*rc::gen::inRange(1, 60) / 10.0);
    }
    const std::vector<Standing> standings = program.standings();
    for (std::size_t site = 0; site < standings.size(); ++site)
      RC_ASSERT(program.nests[site].factors[standings[site].winner] <= 1);
  }));
}

} // namespace
} // namespace acclimate::search
