#pragma once

#include "tuning/explore.h"

namespace acclimate::tuning {

/// Fills in the result's lists of loops and of what was compared. `winner` is null if the original stays.
void summarise(Session& session, const Judge& judge, const Finalist* winner,
               const std::optional<instrument::Profile>& profile);

} // namespace acclimate::tuning
