#include "cli/commands.h"
#include "cli/reading.h"
#include "report/views.h"

#include <fmt/core.h>

namespace acclimate::cli {

void analyze(const project::Settings& settings) {
  const project::Project project(settings);
  const Reading reading = read_program(project);
  fmt::print("{}", report::analysis_view(reading.program, reading.findings, reading.warnings, settings.json));
}

} // namespace acclimate::cli
