#pragma once

#include "support/files.h"
#include "support/text.h"

#include <functional>

namespace acclimate::project {

/// Whether the name ends as a C or C++ source file's does.
[[nodiscard]] bool is_source(const fs::path& file);
[[nodiscard]] bool is_header(const fs::path& file);

/// One option with its value, or one input file.
struct Argument {
  enum class Role : std::uint8_t { Flag, LinkFlag, Source, Header, OtherInput };
  Role role = Role::Flag;
  Words words;
  std::string language; ///< The `-x` in force for an input.
};

/// A command line of GCC's or Clang's driver, taken apart.
struct CompilerLine {
  enum class Mode : std::uint8_t { Link, Compile, Other };
  Mode mode = Mode::Link;
  std::vector<Argument> arguments; ///< In order, without what the other members hold.
  std::string output;
  bool writes_dependencies = false;
  std::string dependency_file;
  Words dependency_flags; ///< `-MT`, `-MQ` and `-MP`.

  [[nodiscard]] Words words_of(Argument::Role role) const;
};

/// Reads the arguments after the compiler's name, expanding response files from `directory`.
[[nodiscard]] CompilerLine parse_compiler_line(const Words& arguments, const fs::path& directory);

/// Rewrites the path in every option that names a header or a folder of headers.
[[nodiscard]] Words map_include_paths(const Words& flags,
                                      const std::function<std::string(const fs::path&)>& map);

} // namespace acclimate::project
