#pragma once

#include "instrument/profile.h"
#include "model/plan.h"
#include "search/guided.h"

namespace acclimate::tuning {

/// The genes of loops that hold enough of the time to matter.
[[nodiscard]] std::vector<Gene> hot_genes(std::vector<Gene> genes, const instrument::Profile& profile);

/// What an expert would try first: threads on the outermost safe loop of each hot nest, across calls too,
/// that has work enough for them, and SIMD wherever the target suggests it.
[[nodiscard]] search::Guess make_guess(const std::vector<Gene>& genes, const instrument::Profile& profile,
                                       int cores);

/// Every gene at its suggested value, for when there is no profile.
[[nodiscard]] search::Guess make_blind_guess(const std::vector<Gene>& genes);

} // namespace acclimate::tuning
