#pragma once

#include "support/files.h"
#include "support/text.h"

/// How acclimate and the compiler shim talk: through files in the folder that `ACCLIMATE_JOB` names.
/// Every path is as the build sees it.
namespace acclimate::project {

/// What the shim changes about one build.
struct Job {
  Words cflags;
  Words libs;
  Words dropped; ///< The user's flags that the substitute compiler does not know.
  std::string substitute_cc;
  std::string substitute_cxx;
  std::string cache; ///< The folder of the object cache.
};

void write_job(const fs::path& folder, const Job& job);
[[nodiscard]] Job read_job(const fs::path& folder);

/// A file that a compilation read.
struct Reading {
  fs::path spelled; ///< Absolute, but with its `..` and links.
  fs::path real;
  std::string hash;
};

/// One compilation or one link, with the user's own compiler and flags.
struct Step {
  std::string compiler;
  fs::path directory;
  fs::path output;
  Words flags;
  fs::path source; ///< Empty for a link.
  std::vector<Reading> readings;
  Words inputs; ///< Of a link.
  bool cached = false;

  [[nodiscard]] bool is_link() const { return source.empty(); }
};

void record_step(const fs::path& folder, const Step& step);

/// The recorded steps, in an order that does not depend on how the build scheduled them.
[[nodiscard]] std::vector<Step> read_steps(const fs::path& folder);

/// The programs of the tree that the build itself ran.
[[nodiscard]] Words read_programs_run(const fs::path& folder);

} // namespace acclimate::project
