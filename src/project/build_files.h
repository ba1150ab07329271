#pragma once

#include "project/intake.h"

namespace acclimate::project {

/// What a build must add for a patch.
struct Additions {
  Words cflags;
  Words libs;
  Words units;   ///< The files that must be compiled with the flags.
  Words folders; ///< Where the build starts the compiler.
};

/// The lines that add the flags to a build of either kind.
[[nodiscard]] Words cmake_lines(const Additions& additions);
[[nodiscard]] Words make_lines(const Additions& additions, const std::string& makefile = "");

/// New texts for the project's CMakeLists.txt or makefiles. They are returned only if a build of a copy, with
/// the `patched` sources, succeeded and compiled every unit with the flags; otherwise the result is empty.
[[nodiscard]] Texts amend_build_files(const Settings& settings, const Texts& patched,
                                      const Additions& additions);

} // namespace acclimate::project
