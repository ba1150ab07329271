#include "tuning/guess.h"

#include <algorithm>

namespace acclimate::tuning {
namespace {

constexpr double least_share = 0.005;

/// Waking a team of threads and waiting for it takes a few microseconds.
constexpr double least_seconds_an_entry = 20e-6;

bool has(const std::string& value, std::string_view feature) {
  return value.find(feature) != std::string::npos;
}

std::optional<std::size_t> value_with(const Gene& gene, bool threads, bool simd) {
  for (std::size_t value = 0; value < gene.values.size(); ++value)
    if (has(gene.values[value], "threads") == threads && has(gene.values[value], "simd") == simd)
      return value;
  return std::nullopt;
}

class Guesser {
public:
  Guesser(const std::vector<Gene>& genes, const instrument::Profile& profile, int cores)
      : genes_(genes), profile_(profile), cores_(cores) {
    for (std::size_t gene = 0; gene < genes.size(); ++gene)
      gene_of_[genes[gene].loop] = gene;
  }

  /// The best guess that puts no threads on `banned`.
  [[nodiscard]] Genome genome(LoopId banned = no_id) const {
    std::map<LoopId, double> chosen_for;
    for (const auto& [nest, seconds] : profile_.nests)
      chosen_for[loop_for_threads(nest, banned)] += seconds;
    Genome genome;
    for (const Gene& gene : genes_) {
      // A loop that mostly runs inside another's threads would only pay for starting its own.
      const bool threads = chosen_for[gene.loop] > profile_.of(gene.loop).seconds / 4;
      const bool simd = has(gene.values[gene.suggested], "simd") && trips_an_entry(gene.loop) >= 4;
      genome.push_back(
          value_with(gene, threads, simd).value_or(value_with(gene, threads, false).value_or(0)));
    }
    return genome;
  }

private:
  [[nodiscard]] double trips_an_entry(LoopId loop) const {
    const instrument::LoopProfile counts = profile_.of(loop);
    return static_cast<double>(counts.trips) /
           static_cast<double>(std::max<std::uint64_t>(1, counts.entries));
  }

  [[nodiscard]] bool deserves_threads(LoopId loop, double least_trips) const {
    const instrument::LoopProfile counts = profile_.of(loop);
    const auto gene = gene_of_.find(loop);
    return gene != gene_of_.end() && value_with(genes_[gene->second], true, false) &&
           trips_an_entry(loop) >= least_trips &&
           counts.seconds >= least_seconds_an_entry * static_cast<double>(counts.entries);
  }

  /// Few iterations divide badly among threads, so such a loop is taken only if no inner one will do.
  [[nodiscard]] LoopId loop_for_threads(const std::vector<LoopId>& nest, LoopId banned) const {
    for (const double least_trips : {2.0 * cores_, 2.0})
      for (const LoopId loop : nest)
        if (cores_ > 1 && loop != banned && deserves_threads(loop, least_trips))
          return loop;
    return no_id;
  }

  const std::vector<Gene>& genes_;
  const instrument::Profile& profile_;
  int cores_;
  std::map<LoopId, std::size_t> gene_of_;
};

void add_single_moves(search::Guess& guess, const Gene& gene, std::size_t index, double share,
                      bool allow_threads) {
  if (guess.genome[index] != 0)
    guess.parts.push_back({{{index, guess.genome[index]}}, share});
  for (std::size_t value = 0; value < gene.values.size(); ++value)
    if (allow_threads || !has(gene.values[value], "threads"))
      guess.alternatives.push_back({{{index, value}}, share});
}

} // namespace

std::vector<Gene> hot_genes(std::vector<Gene> genes, const instrument::Profile& profile) {
  std::erase_if(genes, [&](const Gene& gene) { return profile.share_of(gene.loop) < least_share; });
  return genes;
}

search::Guess make_guess(const std::vector<Gene>& genes, const instrument::Profile& profile, int cores) {
  const Guesser guesser(genes, profile, cores);
  search::Guess guess{guesser.genome()};
  for (std::size_t index = 0; index < genes.size(); ++index) {
    const Gene& gene = genes[index];
    const instrument::LoopProfile counts = profile.of(gene.loop);
    const bool long_enough =
        counts.seconds >= least_seconds_an_entry / 10 * static_cast<double>(counts.entries);
    add_single_moves(guess, gene, index, profile.share_of(gene.loop), long_enough && cores > 1);
    if (!has(gene.values[guess.genome[index]], "threads"))
      continue;
    // Handing the threads to the loops inside changes several genes at once.
    search::Move inwards{{}, profile.share_of(gene.loop)};
    const Genome other = guesser.genome(gene.loop);
    for (std::size_t changed = 0; changed < other.size(); ++changed)
      if (other[changed] != guess.genome[changed])
        inwards.values[changed] = other[changed];
    guess.alternatives.push_back(std::move(inwards));
  }
  return guess;
}

search::Guess make_blind_guess(const std::vector<Gene>& genes) {
  search::Guess guess;
  for (std::size_t index = 0; index < genes.size(); ++index) {
    guess.genome.push_back(genes[index].suggested);
    add_single_moves(guess, genes[index], index, 1, true);
  }
  return guess;
}

} // namespace acclimate::tuning
