#pragma once

#include "tuning/result.h"

namespace acclimate::report {

/// Writes the result folder and returns the text of its result.json.
std::string write_tuned(const project::Project& project, const tuning::Result& result);

} // namespace acclimate::report
