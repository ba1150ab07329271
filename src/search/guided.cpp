#include "search/guided.h"

#include <algorithm>
#include <set>

namespace acclimate::search {
namespace {

constexpr double least_gain = 0.03;
constexpr int most_passes = 3;
constexpr int most_defences = 3;

/// Other load only ever slows a run, so a genome's cost is the least of its samples.
class Climb {
public:
  Climb(const Cost& cost, std::size_t gene_count) : cost_(cost), best_{Genome(gene_count)} {
    best_.cost = original_cost_ = sample(best_.genome, 0);
  }

  [[nodiscard]] const Best& best() const { return best_; }

  /// Adopts the genome if it beats the best. `margin` is the gain that it needs.
  bool challenge(const Genome& genome, double margin) {
    if (genome == best_.genome || !tried_.insert(genome).second)
      return false;
    double challenger = sample(genome, 0);
    if (challenger >= best_.cost * (1 - margin))
      return false;
    const bool beyond_doubt = challenger < best_.cost / 2;
    if (!beyond_doubt) {
      // The load may have eased since the best was measured, so it gets another run now.
      int& defences = defences_[best_.genome];
      defences = std::min(defences + 1, most_defences);
      best_.cost = std::min(best_.cost, sample(best_.genome, defences + 1));
      if (challenger >= best_.cost * (1 - margin))
        return false;
      const double again = sample(genome, 1);
      if (!out_of_time_ && again >= best_.cost)
        return false;
      challenger = std::min(challenger, again);
    }
    best_ = {genome, challenger};
    return true;
  }

  /// Returns whether any move was kept.
  bool try_each(std::vector<Move> moves) {
    std::ranges::stable_sort(moves, std::greater{}, &Move::share);
    bool improved = false;
    for (const Move& move : moves) {
      if (out_of_time_ || move.share * original_cost_ < 2 * least_gain * best_.cost)
        break;
      Genome genome = best_.genome;
      for (const auto& [gene, value] : move.values)
        genome[gene] = value;
      improved = challenge(genome, least_gain) || improved;
    }
    return improved;
  }

  /// The guess needs no second look, because the alternatives test it anyway.
  bool start_from(const Genome& genome) {
    const double measured = sample(genome, 0);
    if (measured < best_.cost) {
      best_ = {genome, measured};
      return true;
    }
    // Too much rests on the guess to drop it for one disturbed run.
    const double again = measured == failed ? failed : sample(genome, 1);
    if (again < best_.cost)
      best_ = {genome, again};
    return best_.genome == genome;
  }

private:
  double sample(const Genome& genome, int number) {
    const std::optional<double> measured = out_of_time_ ? std::nullopt : cost_(genome, number);
    out_of_time_ = !measured;
    return measured.value_or(failed);
  }

  const Cost& cost_;
  Best best_;
  double original_cost_ = failed;
  std::set<Genome> tried_;
  std::map<Genome, int> defences_;
  bool out_of_time_ = false;
};

} // namespace

Best guided_search(const Guess& guess, const Cost& cost) {
  Climb climb(cost, guess.genome.size());
  if (!climb.start_from(guess.genome))
    climb.try_each(guess.parts);
  for (int pass = 0; pass < most_passes; ++pass)
    if (!climb.try_each(guess.alternatives))
      break;
  return climb.best();
}

} // namespace acclimate::search
