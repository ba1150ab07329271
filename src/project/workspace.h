#pragma once

#include "project/snapshot.h"
#include "support/home.h"
#include "support/process.h"

#include <array>

namespace acclimate::project {

/// The one working copy in which every build and run takes place. In the sandbox it covers the user's own
/// folder, so absolute paths lead into the copy.
class Workspace {
public:
  /// Throws Failure if there is no sandbox and the settings do not waive it.
  Workspace(const Settings& settings, std::function<void()> on_tick);

  /// For the callers' own files.
  [[nodiscard]] const fs::path& scratch() const { return scratch_.path(); }

  /// Where a process finds the working copy.
  [[nodiscard]] const fs::path& visible() const { return visible_; }

  /// The user's folder as it was when this was made.
  [[nodiscard]] const Snapshot& pristine() const { return pristine_; }

  /// Brings the working copy to that state, rewriting only what differs.
  void restore(const Snapshot& snapshot);

  /// The state of the working copy. Files made or changed since restore() are moved to `store`.
  [[nodiscard]] Snapshot collect(const fs::path& store);

  /// A process in the working copy, as yet without arguments. If `changes` is given and the machine allows,
  /// what it writes to shared files lands in `changes`/upper; otherwise they are read-only.
  [[nodiscard]] Process process(const fs::path& changes = {});

  /// Lets the process use a folder of ours, and returns where it finds it.
  fs::path expose(Process& process, const fs::path& folder, std::string_view name, bool writable) const;

  /// Without a sandbox, turns the user's folder in a command into the working copy.
  [[nodiscard]] std::string redirect(const std::string& command) const;

  /// Throws Failure if the process failed for want of disk space, which says nothing about a variant.
  void check_disk(const Outcome& outcome) const;

private:
  /// Tells whether a file was touched: its inode, size, mode and times.
  using Stamp = std::array<std::int64_t, 5>;
  struct Placed {
    Entry entry;
    Stamp stamp{};
  };
  static Stamp stamp_of(const fs::path& path);
  void prune(const std::string& prefix, const Snapshot& wanted, std::map<std::string, Placed>& kept) const;
  void gather(const std::string& prefix, const fs::path& store, Snapshot& found) const;

  const Settings& settings_;
  std::function<void()> on_tick_;
  ScratchFolder scratch_;
  fs::path work_;
  fs::path visible_;
  Snapshot pristine_;
  bool shares_ = false;
  std::optional<bool> overlays_;
  std::map<std::string, Placed> placed_;
};

} // namespace acclimate::project
