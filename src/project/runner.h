#pragma once

#include "project/builder.h"

namespace acclimate::project {

/// See Project::run.
[[nodiscard]] Run run_case(const Settings& settings, Workspace& workspace, const Build& build,
                           const TestCase& test, const RunOptions& options);

} // namespace acclimate::project
