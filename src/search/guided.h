#pragma once

#include "search/cost.h"

#include <map>

namespace acclimate::search {

/// A change worth trying.
struct Move {
  std::map<std::size_t, std::size_t> values; ///< New values, by gene.
  double share = 0;                          ///< The part of the original's cost that it can affect.
};

/// What is believed before anything is measured.
struct Guess {
  Genome genome;
  /// The genome in independent parts, to build it up bit by bit if the whole disappoints.
  std::vector<Move> parts;
  std::vector<Move> alternatives;
};

/// Starts from the guess and tries one move at a time, the largest share first. A move is kept only if its
/// gain survives a second measurement. Ends when no move that could still gain 3% is left.
[[nodiscard]] Best guided_search(const Guess& guess, const Cost& cost);

} // namespace acclimate::search
