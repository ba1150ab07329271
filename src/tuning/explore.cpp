#include "tuning/explore.h"

#include "search/genetic.h"
#include "trial/machine.h"
#include "tuning/contest.h"
#include "tuning/guess.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

namespace acclimate::tuning {
namespace {

/// Ways to run the same threads: as the library likes, tied to cores, or sleeping between loops, which wins
/// when other programs want the cores too.
enum Placement : std::uint8_t { Free, Bound, Passive };

Environment environment_for(std::size_t placement) {
  Environment environment;
  if (placement == Bound)
    environment = {{"OMP_PROC_BIND", "spread"}, {"OMP_PLACES", "cores"}};
  if (placement == Passive)
    environment = {{"OMP_WAIT_POLICY", "passive"}};
  if (const std::optional<int> quota = trial::core_quota())
    environment["OMP_NUM_THREADS"] = std::to_string(*quota);
  // What the user has set was part of every measurement, so it stays with the winner.
  for (const char* name : {"OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY"})
    if (const char* value = std::getenv(name))
      environment[name] = value;
  return environment;
}

/// The last gene chooses the placement.
void add_placement(search::Guess& guess) {
  constexpr double share = 0.2;
  search::Move passive{{}, 1};
  guess.genome.push_back(Free);
  const std::size_t last = guess.genome.size() - 1;
  for (std::size_t gene = 0; gene <= last; ++gene)
    passive.values[gene] = gene < last ? guess.genome[gene] : std::size_t{Passive};
  guess.parts.insert(guess.parts.begin(), passive);
  guess.alternatives.push_back({{{last, Bound}}, share});
  guess.alternatives.push_back({{{last, Passive}}, share});
}

class Explorer {
public:
  Explorer(Session& session, Judge& judge, const targets::Target& target, const Baselines& baselines,
           const std::optional<instrument::Profile>& profile)
      : session_(session), judge_(judge), target_(target), baselines_(baselines), profile_(profile),
        exact_(judge.is_exact()) {}

  std::optional<Finalist> run() {
    const bool genetic = session_.settings.search == "ga";
    genes_ = target_.genes(session_.program, session_.findings, {.exact = exact_, .one_bit = genetic});
    const search::Cost cost = [this](const Genome& genome, int sample) { return measure(genome, sample); };
    const search::Best best = genetic ? search_genetically(cost) : search_from_guess(cost);
    session_.budget.reserve(0);
    Finalist chosen = finalist_of(best.genome);
    const auto known = working_.find(trial::key_of(rewrite_of(session_, judge_, chosen)));
    if (known == working_.end())
      return fastest_;
    chosen.trial = known->second;
    return chosen;
  }

private:
  search::Best search_genetically(const search::Cost& cost) {
    constexpr std::uint64_t few_trips = 1000;
    // Loops of few iterations may be left out, but not one that holds the time in the loops within it.
    if (profile_)
      std::erase_if(genes_, [&](const Gene& gene) {
        return profile_->of(gene.loop).trips <= few_trips && profile_->share_of(gene.loop) < 0.01;
      });
    const project::Settings& settings = session_.settings;
    return search::genetic_search(genes_.size(),
                                  {.population = static_cast<std::size_t>(settings.population),
                                   .generations = static_cast<std::size_t>(settings.generations),
                                   .crossover_rate = settings.crossover,
                                   .mutation_rate = settings.mutation,
                                   .seed = static_cast<std::uint64_t>(settings.seed)},
                                  cost);
  }

  search::Best search_from_guess(const search::Cost& cost) {
    if (profile_)
      genes_ = hot_genes(std::move(genes_), *profile_);
    const int cores = trial::core_quota().value_or(trial::visible_cores());
    search::Guess guess = profile_ ? make_guess(genes_, *profile_, cores) : make_blind_guess(genes_);
    add_placement(guess);
    return search::guided_search(guess, cost);
  }

  [[nodiscard]] Finalist finalist_of(Genome genome) const {
    const std::size_t placement = genome.size() > genes_.size() ? genome.back() : std::size_t{Free};
    genome.resize(genes_.size());
    Finalist finalist{&target_, target_.plan(session_.program, session_.findings, genes_, genome)};
    if (std::ranges::any_of(all_regions(finalist.plan),
                            [](const Region* region) { return describe(*region) != "simd"; }))
      finalist.environment = environment_for(placement);
    return finalist;
  }

  [[nodiscard]] const Contender& base() const {
    return judge_.base().cflags.empty() || !baselines_.native ? baselines_.own : *baselines_.native;
  }

  std::optional<double> measure(const Genome& genome, int sample) {
    Finalist finalist = finalist_of(genome);
    if (finalist.plan.regions.empty())
      return base().trial.cost;
    const Rewrite rewrite = rewrite_of(session_, judge_, finalist);
    const std::string key = trial::key_of(rewrite);
    if (const auto known = costs_.find({key, sample}); known != costs_.end())
      return known->second;
    // Until a variant works there is nothing to keep time for.
    session_.budget.reserve(fastest_ ? time_for_checks(*fastest_) : 0);
    const double best_cost = std::min(base().trial.cost, fastest_ ? fastest_->trial.cost : search::failed);
    try {
      finalist.trial = judge_.try_variant(
          rewrite, {.cost_limit = std::max(2 * best_cost, best_cost + 1), .sample = sample});
    } catch (const trial::OutOfTime&) {
      session_.note("The budget ended the search early. The same command goes on from there, and a larger "
                    "--budget goes further.");
      return std::nullopt;
    }
    if (judge_.is_exact() != exact_)
      return std::nullopt;
    record(finalist, key, sample);
    return costs_[{key, sample}] =
               finalist.trial.ok() || finalist.trial.stopped ? search_cost(finalist.trial) : search::failed;
  }

  /// The time at which a run was stopped ranks it, but must never make it the best.
  [[nodiscard]] double search_cost(const Trial& trial) const {
    return trial.stopped && trial.cost <= base().trial.cost &&
                   !(fastest_ && trial.cost > fastest_->trial.cost)
               ? search::failed
               : trial.cost;
  }

  void record(const Finalist& finalist, const std::string& key, int sample) {
    const Trial& trial = finalist.trial;
    if (sample == 0)
      session_.status.trials = ++session_.result.trials;
    if (!trial.ok() && sample == 0)
      session_.result.rejections.push_back(
          {describe(session_, finalist.plan), trial.problem(), trial.stopped});
    if (trial.ok() && trial.cost < working_[key].cost)
      working_[key] = trial;
    if (trial.ok() && (!fastest_ || trial.cost < fastest_->trial.cost)) {
      fastest_ = finalist;
      session_.status.best_speedup = baselines_.faster().trial.cost / trial.cost;
    }
    session_.show_progress();
  }

  [[nodiscard]] double time_for_checks(const Finalist& finalist) const {
    // A run for each region that is skipped, and two more in case arrays must be compared.
    const double runs = static_cast<double>(finalist.plan.regions.size()) + 2;
    const double builds = 3 * std::min(session_.bench.build_seconds(), session_.budget.total() / 20);
    return (runs * base().trial.seconds) + builds +
           time_for_contest(baselines_, finalist.trial, session_.budget.total());
  }

  Session& session_;
  Judge& judge_;
  const targets::Target& target_;
  const Baselines& baselines_;
  const std::optional<instrument::Profile>& profile_;
  bool exact_;
  std::vector<Gene> genes_;
  std::map<std::pair<std::string, int>, double>
      costs_; ///< By rewrite and sample: several genomes give one rewrite.
  std::map<std::string, Trial> working_;
  std::optional<Finalist> fastest_;
};

void collect(const std::vector<Region>& regions, std::vector<const Region*>& all) {
  for (const Region& region : regions) {
    all.push_back(&region);
    collect(region.children, all);
  }
}

} // namespace

std::vector<const Region*> all_regions(const Plan& plan) {
  std::vector<const Region*> all;
  collect(plan.regions, all);
  return all;
}

std::string describe(const Region& region) {
  const auto mapping = region.parameters.find("mapping");
  return mapping == region.parameters.end() ? "moved" : mapping->second;
}

std::string describe(const Session& session, const Plan& plan) {
  Words parts;
  for (const Region* region : all_regions(plan))
    parts.push_back(fmt::format("{} on {}", describe(*region), session.place_of(region->loop)));
  return fmt::to_string(fmt::join(parts, ", "));
}

Rewrite rewrite_of(const Session& session, const Judge& judge, const Finalist& finalist) {
  Rewrite rewrite = finalist.target->emit(session.program, session.findings, finalist.plan);
  rewrite.cflags.insert(rewrite.cflags.begin(), judge.base().cflags.begin(), judge.base().cflags.end());
  rewrite.environment.insert(finalist.environment.begin(), finalist.environment.end());
  return rewrite;
}

std::optional<Finalist> explore(Session& session, Judge& judge, const targets::Target& target,
                                const Baselines& baselines,
                                const std::optional<instrument::Profile>& profile) {
  session.begin("Searching");
  const bool was_exact = judge.is_exact();
  std::optional<Finalist> finalist = Explorer(session, judge, target, baselines, profile).run();
  // The search may find out that the program amplifies rounding, which changes the genes.
  if (judge.is_exact() != was_exact)
    finalist = Explorer(session, judge, target, baselines, profile).run();
  return finalist;
}

} // namespace acclimate::tuning
