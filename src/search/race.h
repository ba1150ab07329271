#pragma once

#include "search/cost.h"

namespace acclimate::search {

/// A part of the program that is timed apart, and whose options can change within a run. Option 0 holds the
/// place. Its work is cut into laps, which are the same in every run.
struct Site {
  std::vector<bool> is_simpler; ///< For each option, whether it should win a tie with option 0.
};

/// For each site, the option to take in each of its first laps. A run may end when all of these are done,
/// unless there are none.
using Schedule = std::vector<std::vector<std::size_t>>;

struct Heat {
  struct Cut {
    std::size_t site = 0;
    std::size_t lap = 0;
    double seconds = failed; ///< What it had taken when the run was stopped, or `failed` if it crashed.
  };
  std::vector<std::vector<double>> laps; ///< For each site, the seconds of the laps that it completed.
  std::optional<Cut> cut;                ///< The lap in which the run ended.
  double seconds = 0;
};

/// Makes the run of that number, for at most `limit` seconds. No value means that the race must end.
using RunHeat = std::function<std::optional<Heat>(const Schedule& schedule, int number, double limit)>;

struct Standing {
  std::size_t winner = 0;
  double gain = 0; ///< The part of the whole run that the winner saves.
  /// For each option, its time over that of option 0, if it was run.
  std::vector<std::optional<double>> ratios;
};

/// Scores the options of all sites at once. A first run, with option 0 throughout, shows which laps hold the
/// time. Later runs deal those laps out in turn to the options that may still win, so that a change in the
/// machine's load falls on all alike. Nothing if the first run could not be made.
[[nodiscard]] std::optional<std::vector<Standing>> race(const std::vector<Site>& sites, const RunHeat& run);

} // namespace acclimate::search
