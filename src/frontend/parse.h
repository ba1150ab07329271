#pragma once

#include "model/compile_command.h"
#include "model/program.h"

namespace acclimate::frontend {

/// Reads every command's source into one Program. Files under `root` are the user's: only their loops are
/// listed. A unit that Clang rejects is no failure here: it carries its errors, and proves nothing.
[[nodiscard]] Program parse(const std::filesystem::path& root, const std::vector<CompileCommand>& commands);

} // namespace acclimate::frontend
