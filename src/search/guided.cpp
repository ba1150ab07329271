#include "search/guided.h"

#include "search/dice.h"

#include <algorithm>
#include <set>
#include <span>

namespace acclimate::search {
namespace {

constexpr double least_gain = 0.03;
constexpr int most_passes = 3;
constexpr int most_defences = 3;
constexpr int most_children = 8;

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
      improved = challenge(move.applied_to(best_.genome), least_gain) || improved;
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

  [[nodiscard]] bool works(const Genome& genome) { return sample(genome, 0) != failed; }
  [[nodiscard]] bool gains_little() const { return best_.cost * 1.2 > original_cost_; }

  /// Adds to a genome that works all the parts that do, finding the others by halving.
  void add_working(Genome& genome, std::span<const Move> parts, bool known_to_fail) {
    Genome whole = genome;
    double share = 0;
    for (const Move& part : parts) {
      whole = part.applied_to(std::move(whole));
      share += part.share;
    }
    if (share < least_gain || out_of_time_)
      return;
    if (!known_to_fail && works(whole)) {
      genome = std::move(whole);
    } else if (parts.size() > 1) {
      add_working(genome, parts.first(parts.size() / 2), false);
      add_working(genome, parts.subspan(parts.size() / 2), false);
    }
  }

  /// Adopts a genome that finer measurements favour, unless whole runs show it to be clearly worse.
  bool confirm(const Genome& genome) {
    constexpr double noise = 1.05;
    if (genome == best_.genome)
      return true;
    tried_.insert(genome);
    double measured = sample(genome, 0);
    for (int number = 1; number <= 2 && measured > best_.cost * noise && measured < best_.cost * 1.5;
         ++number)
      measured = std::min(measured, sample(genome, number));
    if (measured > best_.cost * noise)
      return false;
    best_ = {genome, measured};
    return true;
  }

  /// Some of the moves fail, or undo each other. Each child takes its genes from the best so far and from the
  /// moves, at random, and becomes a parent if it is fitter.
  void breed(const Genome& parent, const std::vector<Move>& moves, Dice dice) {
    const Genome first_best = best_.genome;
    for (int child = 0; child < most_children && moves.size() > 1; ++child) {
      Genome genome = best_.genome == first_best ? parent : best_.genome;
      double promise = 0;
      for (const Move& move : moves)
        if (move.applied_to(genome) != genome && dice.chance(0.5)) {
          genome = move.applied_to(genome);
          promise += move.share;
        }
      if (promise >= least_gain)
        challenge(genome, least_gain);
    }
  }

private:
  double sample(const Genome& genome, int number) {
    if (const auto known = samples_.find({genome, number}); known != samples_.end())
      return known->second;
    const std::optional<double> measured = out_of_time_ ? std::nullopt : cost_(genome, number);
    out_of_time_ = !measured;
    if (measured)
      samples_[{genome, number}] = *measured;
    return measured.value_or(failed);
  }

  const Cost& cost_;
  Best best_;
  double original_cost_ = failed;
  std::map<std::pair<Genome, int>, double> samples_;
  std::set<Genome> tried_;
  std::map<Genome, int> defences_;
  bool out_of_time_ = false;
};

/// Returns the moves that are left to try, or nothing if there was no screening.
std::optional<std::vector<Move>> take_screened(Climb& climb, const Genome& start, const Guess& guess,
                                               const Screen& screen, std::uint64_t seed) {
  std::optional<Screening> screening = screen ? screen(start, guess.alternatives) : std::nullopt;
  if (!screening)
    return std::nullopt;
  Genome genome = start;
  for (const Move& move : screening->winners)
    genome = move.applied_to(genome);
  if (!climb.confirm(genome))
    climb.breed(start, screening->winners, Dice(seed));
  return std::move(screening->unscored);
}

} // namespace

Best guided_search(const Guess& guess, const Cost& cost, const Screen& screen, std::uint64_t seed) {
  const Genome original(guess.genome.size());
  Climb climb(cost, guess.genome.size());
  Genome start = guess.genome;
  if (!climb.works(start)) {
    start = original;
    climb.add_working(start, guess.parts, true);
  }
  const bool is_good = climb.start_from(start);
  for (const Move& move : guess.rescues)
    if (climb.gains_little())
      climb.challenge(move.applied_to(start), least_gain);

  // A guess that is slow as a whole may still be right in most places.
  if (climb.best().genome != original)
    start = climb.best().genome;
  if (const std::optional<std::vector<Move>> unscored = take_screened(climb, start, guess, screen, seed)) {
    climb.try_each(*unscored);
  } else {
    if (!is_good)
      climb.try_each(guess.parts);
    for (int pass = 0; pass < most_passes; ++pass)
      if (!climb.try_each(guess.alternatives))
        break;
  }
  climb.try_each(guess.settings);
  return climb.best();
}

} // namespace acclimate::search
