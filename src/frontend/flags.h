#pragma once

#include "model/compile_command.h"

namespace acclimate::frontend {

/// Whether the command compiles its file as C++.
[[nodiscard]] bool is_cxx(const CompileCommand& command);

/// Whether the command's compiler is Clang, also behind a link such as `cc`.
[[nodiscard]] bool is_clang(const CompileCommand& command);

/// Whether the last of the two flags to appear is `on`.
[[nodiscard]] bool turns_on(const CompileCommand& command, const std::string& on, const std::string& off);

/// The command's flags that bear on what the source means, and that Clang understands as GCC does.
[[nodiscard]] std::vector<std::string> parsing_flags(const CompileCommand& command);

} // namespace acclimate::frontend
