#pragma once

#include "model/compile_command.h"
#include "model/edit.h"
#include "model/program.h"
#include "project/settings.h"
#include "support/process.h"

#include <memory>

namespace acclimate::project {

struct Products;
struct Intake;
class Builder;
class Workspace;

struct BuildOptions {
  /// The text of a C file that is compiled apart (`-O2 -fPIC`) and linked into every program and shared
  /// library that the build makes, helpers that it runs included.
  std::string extra_source;
  double seconds = 0; ///< The time limit; 0 for the settings' own.
};

/// A built variant, or why there is none. Copies share its files, which go away with the last one.
struct Build {
  std::string failure; ///< Empty if it worked; otherwise a sentence, then the end of the build's output.
  bool timed_out = false;
  double seconds = 0;
  int compiled = 0;        ///< Source files that were really compiled, and not found in the object cache.
  Environment environment; ///< The Rewrite's. Every run gets it.
  std::shared_ptr<const Products> products;

  [[nodiscard]] bool ok() const { return failure.empty(); }
};

struct RunOptions {
  double seconds = 0;      ///< The time limit; 0 for none. The other limits come from the settings.
  Environment environment; ///< On top of the build's. `{shared}` in a value stands for `shared_folder`.
  fs::path shared_folder;  ///< A folder of the caller's that the run may read and write.
  /// A shell command to run after a run that succeeded, among the files that it left, with its standard
  /// output on standard input. It gets `environment` too.
  std::string check;
};

struct Run {
  Outcome outcome;
  std::optional<Outcome> check;
  /// Each file that the run made or changed: its name (relative to the settings' folder, or absolute under
  /// `writes`), and where it is kept while a copy of this Run lives.
  std::map<std::string, fs::path> written;
  std::shared_ptr<const TempFolder> storage;
};

/// The user's program, taken in: a private copy of its tree, and the knowledge of how it is built.
/// Builds and runs share one working folder, so they happen one at a time. Nothing writes to the user's tree.
class Project {
public:
  /// Checks loose files with the user's compiler, or builds a copy of the project and captures the commands.
  /// Throws UsageError for a missing file, and Failure if the compiler or the build fails.
  /// `on_tick` is called about four times a second during every build and run.
  explicit Project(Settings settings, std::function<void()> on_tick = {});
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project();

  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// The user's own folder, to which the names in edits and in the patch are relative.
  [[nodiscard]] const fs::path& root() const;

  /// The arguments for frontend::parse: a copy of root() with the headers that the build generates, and the
  /// commands for the program's sources in it. Probes and helper programs are left out.
  [[nodiscard]] const fs::path& tree() const;
  [[nodiscard]] const std::vector<CompileCommand>& commands() const;

  /// Call this on the parsed program: it pins the loops of files that the build generates, which no patch can
  /// change, and returns warnings for the user, such as one for each file that only Clang rejects.
  [[nodiscard]] Words reconcile(Program& program) const;

  /// A hash of the sources, headers, flags, libraries, compilers and build command.
  [[nodiscard]] const std::string& fingerprint() const;

  /// A hash of the case's command, its standard input, and the files that it names.
  [[nodiscard]] std::string fingerprint(const TestCase& test) const;

  /// The Rewrite::cflags that give the `-O3 -march=native` baseline. A build with `-Ofast` keeps that.
  [[nodiscard]] Words native_flags() const;

  /// The user's own build. Throws Failure if it fails, or if there is no sandbox for its runs.
  [[nodiscard]] const Build& original();

  /// Builds from pristine files with the edits and flags, compiling only what no earlier build compiled.
  /// Fails unless every edited file went into the variant. Throws only Interrupted, and Failure for a full
  /// disk.
  [[nodiscard]] Build build(const Rewrite& rewrite, const BuildOptions& options = {});

  /// Runs a case from pristine files, in the sandbox. For `--confirm`, pass `TestCase{.command = confirm}`.
  [[nodiscard]] Run run(const Build& build, const TestCase& test, const RunOptions& options = {});

  /// What to add to the message when the original fails in the sandbox: the likely causes and their remedies.
  [[nodiscard]] std::string sandbox_advice() const;

  /// What was learnt about the program, for writing it out.
  [[nodiscard]] const Intake& intake() const { return *intake_; }

private:
  /// Loose files need no copy until something is built.
  Builder& builder();

  Settings settings_;
  std::function<void()> on_tick_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Builder> builder_;
  std::unique_ptr<Intake> intake_;
  std::optional<Build> original_;
};

} // namespace acclimate::project
