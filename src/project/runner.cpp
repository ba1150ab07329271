#include "project/runner.h"

#include "project/loose_files.h"

#include <unistd.h>

namespace acclimate::project {
namespace {

Limits limits_of(const Settings& settings, double seconds) {
  const auto machine = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
  return {.seconds = seconds,
          .memory_bytes = settings.memory_limit.value > 0 ? settings.memory_limit.value : machine / 4 * 3,
          .output_bytes = settings.output_limit.value,
          .file_bytes = settings.file_limit.value,
          .processes = static_cast<std::uint64_t>(settings.process_limit)};
}

Words command_of(const Settings& settings, const Workspace& workspace, const Build& build,
                 const TestCase& test, Process& process) {
  Words arguments;
  for (const std::string& argument : test.arguments)
    arguments.push_back(workspace.redirect(argument));
  std::string command = workspace.redirect(test.command);
  if (settings.is_loose()) {
    const fs::path program = workspace.expose(process, build.products->folder.path(), "program", false) /
                             build.products->linked.begin()->first;
    if (command.empty()) {
      arguments.insert(arguments.begin(), program);
      return arguments;
    }
    command = with_program(command, program, settings);
  }
  return shell_command(arguments.empty() ? command : command + " " + shell_join(arguments));
}

/// Lists the files under `folder` as written, named as if they were under `name`.
void add_written(const fs::path& folder, const fs::path& name, Run& run) {
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent))
    if (fs::is_regular_file(entry.symlink_status()))
      run.written.emplace(name / entry.path().lexically_relative(folder), entry.path());
}

} // namespace

Run run_case(const Settings& settings, Workspace& workspace, const Build& build, const TestCase& test,
             const RunOptions& options) {
  if (!build.ok() || !build.products)
    throw std::logic_error("a failed build cannot be run");
  Run run{.storage = std::make_shared<TempFolder>(workspace.scratch(), "run-")};
  const fs::path& storage = run.storage->path();
  workspace.restore(build.products->tree);

  Process process = workspace.process(storage / "shared");
  process.arguments = command_of(settings, workspace, build, test, process);
  process.input = test.input.empty() ? fs::path() : settings.folder / test.input;
  process.limits = limits_of(settings, options.seconds);
  process.environment = build.environment;
  const std::string shared = options.shared_folder.empty()
                                 ? fs::path()
                                 : workspace.expose(process, options.shared_folder, "shared", true);
  for (const auto& [name, value] : options.environment)
    process.environment[name] = replace_all(value, "{shared}", shared);
  for (const std::string& name : process.sandbox ? settings.writes : Words()) {
    const fs::path folder = fs::canonical(settings.folder / name);
    if (is_within(folder, settings.folder))
      continue;
    const fs::path stand_in = storage / "outside" / folder.relative_path();
    make_folders(stand_in);
    process.sandbox->mounts.push_back({stand_in, folder, true});
  }

  run.outcome = run_process(process);
  workspace.check_disk(run.outcome);
  if (run.outcome.ok() && !options.check.empty()) {
    process.arguments = shell_command(workspace.redirect(options.check));
    process.input = storage / "output";
    process.limits.seconds = settings.build_timeout.value; // A check's time has nothing to do with the run's.
    write_file(process.input, run.outcome.out);
    run.check = run_process(process);
  }

  std::ignore = workspace.collect(storage / "files");
  add_written(storage / "files", "", run);
  add_written(storage / "shared/upper", "", run);
  add_written(storage / "outside", "/", run);
  return run;
}

} // namespace acclimate::project
