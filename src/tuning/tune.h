#pragma once

#include "tuning/session.h"

namespace acclimate::tuning {

/// Analyses the program, searches for its fastest variant and proves that on the test cases. If none wins,
/// the result is the original, with the reason. Throws Failure if the original can't be tuned at all.
[[nodiscard]] const Result& tune(Session& session);

} // namespace acclimate::tuning
