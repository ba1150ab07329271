#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace acclimate {

/// One source file as the user's build compiles it. Paths exist on this machine when it is parsed.
struct CompileCommand {
  std::filesystem::path directory;
  std::filesystem::path file; ///< Absolute.
  std::string compiler;       ///< As the build names it, without ccache: `gcc`, `/usr/bin/clang++-19`.
  /// The flags, with response files expanded, and without source files, `-c` and `-o FILE`.
  std::vector<std::string> flags;
};

} // namespace acclimate
