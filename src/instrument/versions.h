#pragma once

#include "model/edit.h"
#include "model/measurement.h"
#include "model/program.h"

#include <optional>

namespace acclimate::instrument {

inline constexpr std::size_t most_sites = 256;
inline constexpr std::size_t most_versions = 26;

/// Statements of which one build holds several versions.
struct Site {
  SourceRange range;
  std::size_t versions = 1;
  std::uint64_t entries = 1; ///< About how often a run enters it.
};

/// One build with every version of every site, each timed as it runs. Version N of a site is its text in
/// `layers[N]`. All else that any layer changes is kept, once. The sites must not touch. Nothing if the
/// layers' edits can't be combined.
[[nodiscard]] std::optional<Rewrite> with_versions(const Program& program, const std::vector<Site>& sites,
                                                   const std::vector<Rewrite>& layers);

/// The same build, with the environment that runs these versions in each site's first laps, and version 0
/// in later ones. If any lap is named, the program ends after the last of them.
[[nodiscard]] Rewrite scheduled(Rewrite build, const std::vector<Site>& sites,
                                const std::vector<std::vector<std::size_t>>& versions);

struct Laps {
  /// Where the run ended, if inside a site.
  struct Open {
    std::size_t site = 0;
    std::size_t lap = 0;
    double since = 0; ///< Seconds into the run.
  };
  std::vector<std::vector<double>> seconds; ///< For each site, of each lap that it completed.
  std::optional<Open> open;
};

[[nodiscard]] Laps read_laps(const std::vector<Site>& sites, const Outputs& probes);

} // namespace acclimate::instrument
