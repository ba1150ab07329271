#pragma once

#include "tuning/explore.h"

namespace acclimate::tuning {

/// Finds out whether the check can see each region: a test that passes with the region skipped says nothing
/// about it. Where it can't, compares what the region writes. Takes out of the plan any region whose arrays
/// differ, and those that stay unchecked if little of the time is in them.
void check_coverage(Session& session, Judge& judge, Finalist& finalist, const Baselines& baselines,
                    const std::optional<instrument::Profile>& profile);

} // namespace acclimate::tuning
