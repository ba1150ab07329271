#pragma once

#include "project/intake.h"
#include "project/project.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace acclimate::project {

/// A user's folder, with a blank and an accent in its name, and a state folder beside it.
class UsersTree : public testing::Test {
public:
  UsersTree() {
    ::setenv("ACCLIMATE_HOME", (place.path() / "state").c_str(), 1);
    ::unsetenv("CC");
    ::unsetenv("CXX");
    make_folders(folder);
  }

  void write(const Texts& files) const {
    for (const auto& [name, text] : files)
      write_file(folder / name, text);
  }

  /// Runs a command as the user would, outside acclimate.
  void shell(const std::string& command) const {
    const Outcome outcome = run_process({.arguments = shell_command(command), .directory = folder});
    ASSERT_TRUE(outcome.ok()) << outcome.out << outcome.err;
  }

  [[nodiscard]] Settings load(CommandLine line) const {
    if (sandbox_obstacle())
      line.options.emplace_back("no-sandbox", Words{"true"});
    return load_settings(line, folder);
  }

  [[nodiscard]] Settings built_by(const std::string& build, const std::string& run) const {
    return load({.options = {{"build", {build}}, {"run", {run}}}});
  }

  /// Every file's time and bytes.
  [[nodiscard]] Texts state() const {
    Texts files;
    for (const auto& entry : fs::recursive_directory_iterator(place.path() / "mon été"))
      if (entry.is_regular_file())
        files[entry.path()] =
            std::to_string(entry.last_write_time().time_since_epoch().count()) + read_file(entry);
    return files;
  }

  TempFolder place;
  fs::path folder = place.path() / "mon été/app";
};

inline Rewrite replacing(const Project& project, const std::string& file, const std::string& from,
                         const std::string& to) {
  return {.edits = {{file, project.intake().sources.at(file).find(from), from.size(), to}}};
}

/// What the first case prints, or why it did not run.
inline std::string output_of(Project& project, const Build& build) {
  if (!build.ok())
    return build.failure;
  const Outcome outcome = project.run(build, project.settings().cases[0]).outcome;
  return outcome.ok() ? outcome.out : outcome.describe() + outcome.err;
}

template <typename Error>
auto throws(const std::string& part) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

inline const std::string print_value =
    "#include <stdio.h>\nint value(void);\nint main(void) { printf(\"%d\", value()); }\n";

} // namespace acclimate::project
