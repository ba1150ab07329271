#pragma once

#include "support/files.h"
#include "support/text.h"

#include <optional>

namespace acclimate {

/// Shows the real `source` at `target`.
struct Mount {
  fs::path source;
  fs::path target;
  bool writable = false;
  /// If set, writes to the folder land in `changes`/upper and `source` stays as it is. Needs can_overlay().
  fs::path changes;
};

/// A view of the machine with a read-only file system, no network, and a /tmp of its own.
/// It contains accidents; it is no defence against a hostile program.
struct Sandbox {
  std::vector<Mount> mounts; ///< Applied in order.
};

/// A place in every sandbox that belongs to no project, where mounts can be added.
inline constexpr std::string_view sandbox_annex = "/dev/.acclimate";

/// Why no sandbox can be had on this machine, or nothing if one can. Tried once.
[[nodiscard]] const std::optional<std::string>& sandbox_obstacle();

/// Throws a Failure that names the obstacle, if there is one, and asks for `--no-sandbox`.
void require_sandbox();

/// Whether a sandbox can take writes to `folder` aside, into a folder under `scratch`.
[[nodiscard]] bool can_overlay(const fs::path& folder, const fs::path& scratch);

/// The bubblewrap command, up to the program that it starts in `directory`. `mentioned` is that program's
/// command line: what it names under /tmp stays readable.
[[nodiscard]] Words sandbox_command(const Sandbox& sandbox, const fs::path& directory,
                                    const Words& mentioned);

} // namespace acclimate
