#pragma once

#include "instrument/profile.h"
#include "tuning/cases.h"

namespace acclimate::tuning {

/// For `--trust-tests`: traces the hot loops that have a hypothesis through every case. One that shows no
/// dependence gets that hypothesis as its finding, marked `tested`; any other gets the cause in its reason.
/// It spends at most half of the budget that is left.
void admit_tested_loops(Session& session, const std::vector<Case>& cases, const instrument::Profile& profile);

} // namespace acclimate::tuning
