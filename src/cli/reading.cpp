#include "cli/reading.h"

#include "analysis/analyze.h"
#include "frontend/parse.h"
#include "support/signals.h"

#include <fmt/core.h>

namespace acclimate::cli {

Reading read_program(const project::Project& project) {
  Reading reading{.program = frontend::parse(project.tree(), project.commands())};
  throw_if_interrupted();
  reading.warnings = project.reconcile(reading.program);
  for (const std::string& warning : reading.warnings)
    fmt::print(stderr, "acclimate: warning: {}\n", warning);
  reading.findings = analysis::analyze(reading.program);
  throw_if_interrupted();
  return reading;
}

} // namespace acclimate::cli
