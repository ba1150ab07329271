#pragma once

#include "project/intake.h"
#include "project/job.h"
#include "project/project.h"
#include "project/workspace.h"

namespace acclimate::project {

/// What a build left.
struct Products {
  TempFolder folder;
  Snapshot tree;   ///< The state from which its runs start.
  Snapshot linked; ///< The executables and shared libraries that it made.
};

/// A build, and what the compiler shim saw of it.
struct Trace {
  Build build;
  std::vector<Step> steps;
  Words programs_run;
};

/// Runs builds with every compiler replaced by the shim.
class Builder {
public:
  Builder(const Settings& settings, Workspace& workspace) : settings_(settings), workspace_(workspace) {}

  /// The user's own build of a project. Later builds start from the same files. Throws Failure.
  [[nodiscard]] Trace capture(const Texts& changed = {});

  [[nodiscard]] Build build(const Intake& intake, const Rewrite& rewrite, const BuildOptions& options);

private:
  Trace build_project(const Texts& changed, const Job& job, double seconds);
  Trace build_files(const Intake& intake, const Texts& changed, const Job& job, double seconds);
  Trace execute(Process process, Job job, double seconds);
  std::string substitute_clang(const Intake& intake, Job& job) const;
  std::string compile_extra(const Intake& intake, const std::string& source, Job& job) const;

  const Settings& settings_;
  Workspace& workspace_;
  Snapshot start_;
  Words link_flags_;
  std::string epoch_ = std::to_string(std::time(nullptr));
};

} // namespace acclimate::project
