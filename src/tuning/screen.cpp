#include "tuning/screen.h"

#include "transform/dormant.h"

#include <algorithm>
#include <iterator>

namespace acclimate::tuning {
namespace {

using search::Move;
using Standings = std::vector<search::Standing>;

constexpr int most_races = 4;

/// What a move must be able to affect, in the first race and in later ones.
constexpr double least_first_share = 0.005;
constexpr double least_later_share = 0.04;

/// Layer N has each site's option N.
std::vector<Rewrite> layers_of(const Screener& screener, const Lineup& lineup, const Genome& genome) {
  std::vector<Rewrite> layers(std::ranges::max(lineup.places, {}, &instrument::Site::versions).versions);
  for (std::size_t number = 0; number < layers.size(); ++number) {
    Genome layer = genome;
    for (const std::vector<Move>& options : lineup.options)
      if (number < options.size())
        layer = options[number].applied_to(std::move(layer));
    layers[number] = screener.rewrite(layer);
    // The other layers' flags would wake what the original keeps off.
    if (layers[number].edits.empty())
      layers[number].edits = transform::keep_dormant(screener.space.program);
  }
  return layers;
}

std::optional<search::Heat> run_heat(const Screener& screener, const Lineup& lineup, const Rewrite& build,
                                     const search::Schedule& schedule, int number, double limit) try {
  const Measurement run = screener.session.bench.measure(
      with_probes(instrument::scheduled(build, lineup.places, schedule)), screener.test.test,
      {.limit = std::min(limit, (5 * screener.test.seconds) + 2), .sample = number, .check = false});
  if (number == 0 && !run.ok())
    return std::nullopt;
  instrument::Laps laps = instrument::read_laps(lineup.places, run.probes);
  search::Heat heat{.laps = std::move(laps.seconds), .seconds = run.seconds};
  if (laps.open && !run.ok())
    heat.cut = {laps.open->site, laps.open->lap,
                run.stopped ? run.seconds - laps.open->since : search::failed};
  screener.session.show_progress();
  return heat;
} catch (const trial::OutOfTime&) {
  return std::nullopt;
}

/// How many builds of one variant the lineup's build costs, going by the text that it adds.
double builds_for(const Program& program, const Lineup& lineup) {
  std::set<FileId> files;
  double added = 0;
  for (const instrument::Site& site : lineup.places) {
    files.insert(site.range.file);
    added += static_cast<double>((site.versions - 1) * (site.range.end - site.range.begin));
  }
  double bytes = 0;
  for (const FileId file : files)
    bytes += static_cast<double>(program.files[file].text.size());
  return 1 + (added / bytes);
}

std::optional<Standings> hold_race(const Screener& screener, const Lineup& lineup, const Genome& genome) {
  const Program& program = screener.space.program;
  if (lineup.sites.empty() || !screener.can_afford(builds_for(program, lineup)))
    return std::nullopt;
  const std::optional<Rewrite> build =
      instrument::with_versions(program, lineup.places, layers_of(screener, lineup, genome));
  if (!build)
    return std::nullopt;
  return search::race(lineup.sites, [&](const search::Schedule& schedule, int number, double limit) {
    return number == 0 || screener.can_afford(0) ? run_heat(screener, lineup, *build, schedule, number, limit)
                                                 : std::nullopt;
  });
}

/// Takes a site's winner. Returns the moves that may still gain on top of it.
std::vector<Move> take_winner(const std::vector<Move>& options, const search::Standing& standing,
                              search::Screening& screening, std::size_t& scored) {
  std::vector<Move> hopeful;
  const Move& winner = options[standing.winner];
  for (std::size_t option = 1; option < options.size(); ++option) {
    const std::optional<double> ratio = standing.ratios[option];
    const bool is_rival = std::ranges::any_of(options[option].values, [&](const auto& value) {
      return winner.values.contains(value.first) && winner.values.at(value.first) != value.second;
    });
    scored += ratio ? 1 : 0;
    if (!ratio)
      screening.unscored.push_back(options[option]);
    else if (standing.winner != 0 && !is_rival && *ratio < 0.97)
      hopeful.push_back(options[option]);
  }
  if (standing.winner != 0)
    screening.winners.push_back({winner.values, standing.gain});
  return hopeful;
}

} // namespace

std::optional<search::Screening> screen(const Screener& screener, Genome genome,
                                        const std::vector<Move>& moves) {
  std::vector<Move> waiting;
  for (const auto& [whole, within] : simplifications(screener.space, screener.profile, genome))
    append(waiting, std::vector{within, whole});
  std::ranges::copy_if(moves, std::back_inserter(waiting),
                       [](const Move& move) { return move.share >= least_first_share; });
  search::Screening screening;
  for (int number = 0; number < most_races && !waiting.empty(); ++number) {
    Lineup lineup = line_up(screener.space, screener.profile, genome, waiting, number == 0);
    const std::optional<Standings> standings = number == 0 || lineup.share >= 2 * least_later_share
                                                   ? hold_race(screener, lineup, genome)
                                                   : std::nullopt;
    if (!standings && number == 0 && !lineup.sites.empty())
      return std::nullopt;
    append(screening.unscored, lineup.unfit);
    waiting = std::move(lineup.postponed);
    const Genome before = genome;
    for (std::size_t site = 0; site < lineup.sites.size(); ++site) {
      const std::vector<Move>& options = lineup.options[site];
      if (!standings) {
        append(screening.unscored, options);
        continue;
      }
      append(waiting, take_winner(options, (*standings)[site], screening, screener.session.result.raced));
      genome = options[(*standings)[site].winner].applied_to(std::move(genome));
    }
    // A new outer value may bring inner genes to light that the old one overrode.
    for (const auto& [whole, within] : simplifications(screener.space, screener.profile, genome))
      if (std::ranges::any_of(whole.values, [&](const auto& value) {
            return genome[value.first] != before[value.first] && genome[value.first] != 0;
          }))
        waiting.push_back(within);
    std::erase_if(waiting, [](const Move& move) { return move.share < least_later_share; });
  }
  // A whole run is dear and coarse, so it takes a larger share to deserve one.
  for (Move& move : screening.unscored)
    move.share /= 4;
  return screening;
}

} // namespace acclimate::tuning
