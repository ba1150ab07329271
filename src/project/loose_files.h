#pragma once

#include "project/intake.h"

#include <functional>

namespace acclimate::project {

/// Has the user's compiler check the source files and list their headers. Copies and builds nothing.
/// Throws Failure with the compiler's message if it rejects one.
[[nodiscard]] Intake take_in_files(const Settings& settings, const std::function<void()>& on_tick);

/// The compiler commands that, run in a copy of the root, make `program`.
[[nodiscard]] std::vector<Words> commands_to_build(const Intake& intake, const fs::path& program);

/// The shell command of a test case, with the path of the program put where the user means it.
[[nodiscard]] std::string with_program(const std::string& command, const fs::path& program,
                                       const Settings& settings);

} // namespace acclimate::project
