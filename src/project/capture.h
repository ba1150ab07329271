#pragma once

#include "project/builder.h"

namespace acclimate::project {

/// Works out from the user's own build which program is meant, and from what it is made.
/// Throws Failure if the build made no program from C or C++ sources of the project's.
[[nodiscard]] Intake take_in_build(const Settings& settings, const Workspace& workspace, const Trace& trace);

} // namespace acclimate::project
