#include "tuning/tune.h"
#include "cli/commands.h"
#include "report/progress_line.h"
#include "report/result_folder.h"
#include "report/tune_result.h"
#include "report/tune_summary.h"

#include <iostream>

namespace acclimate::cli {

void tune(const project::Settings& settings) {
  report::check_result_folder(settings);
  report::ProgressLine progress(stderr);
  tuning::Session session(settings, [&](const tuning::Status& status) { progress.show(status); });
  const tuning::Result& result = tuning::tune(session);
  const std::string json = report::write_tuned(session.project, result);
  progress.clear();

  const fs::path here = fs::current_path();
  const fs::path folder = is_within(settings.out, here) ? fs::path(settings.out).lexically_relative(here)
                                                        : fs::path(settings.out);
  (settings.json ? std::cerr : std::cout) << report::tune_summary(settings, result, folder.string());
  if (settings.json)
    std::cout << json;
}

} // namespace acclimate::cli
