#pragma once

#include "project/options.h"

namespace acclimate::cli {

/// Throws UsageError if the settings ask the command for something that this version cannot do.
void check_abilities(const project::Settings& settings, project::Scope command);

} // namespace acclimate::cli
