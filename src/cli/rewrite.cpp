#include "cli/commands.h"
#include "cli/reading.h"
#include "report/views.h"
#include "support/error.h"
#include "targets/target.h"

#include <fmt/core.h>

namespace acclimate::cli {

void rewrite(const project::Settings& settings) {
  if (settings.targets.size() != 1)
    throw UsageError("rewrite takes one target, as in --target multicore");
  const targets::Target& target = *targets::find_target(settings.targets[0]);
  report::check_result_folder(settings);

  const project::Project project(settings);
  const auto [program, findings, warnings] = read_program(project);
  const Plan plan = target.plan_everything(program, findings, {.exact = settings.exact});
  const report::Candidate moved{.target = plan.regions.empty() ? "cpu" : settings.targets[0]};
  const report::Result result{
      .rewrite = target.emit(program, findings, plan), .selected = moved, .candidates = {moved}};
  const std::string json = report::write_result_folder(project, result);
  fmt::print("{}", settings.json
                       ? json
                       : report::rewrite_view(program, plan, result.rewrite, fs::proximate(settings.out)));
}

} // namespace acclimate::cli
