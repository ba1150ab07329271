// compiler-shim COMPILER [ARGUMENT]...
//
// Stands in for a compiler during a build: adds the job's flags, records what was compiled from which files,
// and answers from the object cache where it can.

#include "project/compiler_line.h"
#include "project/object_cache.h"
#include "support/hash.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace acclimate::project {
namespace {

using Role = Argument::Role;

/// Runs the command with this process's own streams, and returns its status.
int call(Words command) {
  std::vector<char*> arguments;
  for (std::string& word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error = ::posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ))
    throw std::runtime_error("cannot start " + command[0] + ": " + std::strerror(error));
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// A build system's test of the compiler must give the answer that it gives the user.
bool is_probe(const Words& command) {
  const std::string text = fs::current_path().string() + " " + shell_join(command);
  return std::ranges::any_of(Words{"/CMakeScratch", "/CMakeTmp", "/CompilerIdC", "/CMakeFiles/FindOpenMP",
                                   "/_CMakeLTOTest", "conftest.", "/meson-private/"},
                             [&](const std::string& mark) { return text.find(mark) != std::string::npos; });
}

Words input_words(const Argument& input) {
  return input.language.empty() ? input.words : Words{"-x", input.language, input.words[0]};
}

fs::path full_path(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

class Shim {
public:
  Shim(fs::path folder, std::string compiler, CompilerLine line)
      : folder_(std::move(folder)), job_(read_job(folder_)), compiler_(std::move(compiler)),
        line_(std::move(line)) {}

  /// Each source is compiled by itself, also where the command links, so that each can come from the cache.
  int run() {
    const bool links = line_.mode == CompilerLine::Mode::Link;
    for (Argument& input : line_.arguments) {
      // A header among sources comes from a makefile's $^, and precompiling it would serve nothing.
      if (input.role == Role::Header || input.role == Role::Flag || input.role == Role::LinkFlag ||
          (links && input.role != Role::Source))
        continue;
      const std::string object = links ? private_object(input) : object_of(input);
      if (const int status =
              input.role == Role::Source ? compile(input, object) : compile_other(input, object))
        return status;
      input = {Role::OtherInput, {object}};
    }
    return links ? link() : 0;
  }

  /// A precompiled header needs the flags of the sources that use it, and must remember what it was made
  /// from.
  int precompile(Words arguments) const {
    if (!line_.writes_dependencies)
      append(arguments, Words{"-MF", rule_file()});
    std::erase(arguments, "-MMD");
    arguments.emplace_back("-MD");
    return call(with_job(arguments));
  }

private:
  [[nodiscard]] fs::path rule_file() const { return folder_ / (std::to_string(::getpid()) + ".d"); }

  [[nodiscard]] Words with_job(const Words& arguments) const {
    const bool cxx = fs::path(compiler_).filename().string().find("++") != std::string::npos;
    const std::string& substitute = cxx ? job_.substitute_cxx : job_.substitute_cc;
    Words command{substitute.empty() ? compiler_ : substitute};
    for (const std::string& word : arguments)
      if (std::ranges::find(job_.dropped, word) == job_.dropped.end())
        command.push_back(word);
    append(command, job_.cflags);
    return command;
  }

  [[nodiscard]] std::string object_of(const Argument& input) const {
    return line_.output.empty() ? fs::path(input.words[0]).stem().string() + ".o" : line_.output;
  }

  [[nodiscard]] std::string private_object(const Argument& input) const {
    Hasher name;
    name.add(full_path(input.words[0]).native()).add(full_path(object_of(input)).native());
    return folder_ / (name.digest() + ".o");
  }

  void write_users_rule(const Argument& input, const std::string& rule) const {
    if (!line_.writes_dependencies)
      return;
    const fs::path file = line_.dependency_file.empty() ? fs::path(object_of(input)).replace_extension(".d")
                                                        : fs::path(line_.dependency_file);
    if (fs::is_regular_file(file) || !fs::exists(file))
      write_file(file, rule);
  }

  /// The arguments that compile the input and list all that it reads, without naming either output.
  [[nodiscard]] Words compile_arguments(const Argument& input) const {
    Words arguments = line_.words_of(Role::Flag);
    append(arguments, line_.dependency_flags);
    if (std::ranges::all_of(line_.dependency_flags, [](const std::string& flag) { return flag == "-MP"; }))
      append(arguments, Words{"-MQ", object_of(input)});
    append(arguments, Words{"-MD", "-c"});
    append(arguments, input_words(input));
    return arguments;
  }

  int compile(const Argument& input, const std::string& object) const {
    Words command = with_job(compile_arguments(input));
    if (full_path(command[0]).filename().string().find("clang") == std::string::npos)
      command.emplace_back("-fpch-deps");
    ObjectCache cache(job_.cache, command, input.words[0]);
    const bool discarded = fs::exists(object) && !fs::is_regular_file(object);
    std::optional<std::string> rule = discarded ? std::nullopt : cache.fetch(object);
    const bool cached = rule.has_value();
    if (!cached) {
      append(command, Words{"-MF", rule_file(), "-o", object});
      if (const int status = call(command); status != 0 || discarded)
        return status;
      rule = read_file(rule_file());
      cache.store(object, *rule);
    }
    write_users_rule(input, *rule);
    Words flags = line_.words_of(Role::Flag);
    if (!input.language.empty())
      append(flags, Words{"-x", input.language});
    record_step(folder_, {.compiler = compiler_,
                          .directory = fs::current_path(),
                          .output = full_path(object),
                          .flags = flags,
                          .source = fs::absolute(input.words[0]),
                          .readings = cache.readings(*rule),
                          .cached = cached});
    return 0;
  }

  /// Assembly or Fortran that shares a command with C sources.
  int compile_other(const Argument& input, const std::string& object) const {
    Words command{compiler_, "-c", "-o", object};
    append(command, line_.words_of(Role::Flag));
    append(command, input_words(input));
    return call(command);
  }

  int link() const {
    const std::string output = line_.output.empty() ? "a.out" : line_.output;
    Step step{.compiler = compiler_,
              .directory = fs::current_path(),
              .output = full_path(output),
              .flags = line_.words_of(Role::LinkFlag)};
    Words arguments{"-o", output};
    for (const Argument& argument : line_.arguments) {
      append(arguments, input_words(argument));
      if (!argument.language.empty())
        append(arguments, Words{"-x", "none"});
      if (argument.role == Role::OtherInput)
        step.inputs.push_back(full_path(argument.words[0]));
    }
    Words command = with_job(arguments);
    if (std::ranges::find(step.flags, "-r") == step.flags.end())
      append(command, job_.libs);
    const int status = call(command);
    if (status == 0)
      record_step(folder_, step);
    return status;
  }

  fs::path folder_;
  Job job_;
  std::string compiler_;
  CompilerLine line_;
};

int stand_in(const Words& command) {
  const char* variable = std::getenv("ACCLIMATE_JOB");
  const fs::path folder = variable == nullptr ? "" : variable;
  ::unsetenv("ACCLIMATE_JOB"); // The hook then lets the real compiler run.
  const Words arguments(command.begin() + 1, command.end());
  const CompilerLine line = parse_compiler_line(arguments, fs::current_path());
  if (folder.empty() || line.mode == CompilerLine::Mode::Other || is_probe(command))
    return call(command);
  Shim shim(folder, command[0], line);
  if (!line.words_of(Role::Source).empty())
    return shim.run();
  const bool links = line.mode == CompilerLine::Mode::Link;
  if (!line.words_of(Role::Header).empty() && (!links || line.words_of(Role::OtherInput).empty()))
    return shim.precompile(arguments);
  return links ? shim.run() : call(command);
}

} // namespace
} // namespace acclimate::project

int main(int count, char** arguments) {
  try {
    return count < 2 ? 2 : acclimate::project::stand_in({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "acclimate: %s\n", error.what());
    return 1;
  }
}
