#include "project/workspace.h"

#include <algorithm>
#include <sys/stat.h>

namespace acclimate::project {
namespace {

using Kind = Entry::Kind;

/// Where the sandbox shows the user's real folder, which the working copy covers.
fs::path real_folder_in_sandbox() {
  return fs::path(sandbox_annex) / "original";
}

/// The names in the folder, read before any of them is changed.
Words list_folder(const fs::path& folder) {
  std::error_code ignored;
  if ((fs::status(folder, ignored).permissions() & fs::perms::owner_all) != fs::perms::owner_all)
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  Words names;
  for (const auto& entry : fs::directory_iterator(folder))
    names.push_back(entry.path().filename());
  return names;
}

} // namespace

Workspace::Workspace(const Settings& settings, std::function<void()> on_tick)
    : settings_(settings), on_tick_(std::move(on_tick)), work_(scratch() / "work"), visible_(work_) {
  if (!settings.no_sandbox) {
    require_sandbox();
    visible_ = settings.folder == "/" ? fs::path(sandbox_annex) / "work" : settings.folder;
  }
  make_folders(work_);
  pristine_ = take_snapshot(settings, scratch() / "pristine");
  shares_ = std::ranges::any_of(pristine_, [](const auto& item) { return item.second.kind == Kind::Shared; });
}

Workspace::Stamp Workspace::stamp_of(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0)
    return {};
  if (S_ISDIR(status.st_mode))
    return {S_IFDIR};
  const auto nanoseconds = [](const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; };
  return {status.st_mode, static_cast<std::int64_t>(status.st_ino), status.st_size,
          nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

void Workspace::prune(const std::string& prefix, const Snapshot& wanted,
                      std::map<std::string, Placed>& kept) const {
  for (const std::string& leaf : list_folder(work_ / prefix)) {
    const std::string name = prefix + leaf;
    const Stamp stamp = stamp_of(work_ / name);
    const auto want = wanted.find(name);
    const auto placed = placed_.find(name);
    if (want != wanted.end() && want->second.kind == Kind::Folder && S_ISDIR(stamp[0])) {
      kept[name] = {want->second, stamp};
      prune(name + '/', wanted, kept);
    } else if (want != wanted.end() && placed != placed_.end() && placed->second.entry == want->second &&
               placed->second.stamp == stamp) {
      kept.insert(*placed);
    } else {
      remove_tree(work_ / name);
    }
  }
}

void Workspace::restore(const Snapshot& snapshot) {
  std::map<std::string, Placed> kept;
  prune("", snapshot, kept);
  placed_ = std::move(kept);
  for (const auto& [name, entry] : snapshot) {
    if (placed_.contains(name))
      continue;
    const bool covered = entry.kind == Kind::Shared && !settings_.no_sandbox;
    place_entry(covered ? Entry{Kind::Link, real_folder_in_sandbox() / name} : entry, work_ / name);
    placed_[name] = {entry, stamp_of(work_ / name)};
  }
}

void Workspace::gather(const std::string& prefix, const fs::path& store, Snapshot& found) const {
  for (const std::string& leaf : list_folder(work_ / prefix)) {
    const std::string name = prefix + leaf;
    const Stamp stamp = stamp_of(work_ / name);
    const auto placed = placed_.find(name);
    if (S_ISDIR(stamp[0])) {
      found[name] = {};
      gather(name + '/', store, found);
    } else if (placed != placed_.end() && placed->second.stamp == stamp) {
      found[name] = placed->second.entry;
    } else if (S_ISLNK(stamp[0])) {
      const fs::path target = fs::read_symlink(work_ / name);
      const bool inward = target.is_absolute() && is_within(target, visible_);
      found[name] = {Kind::Link,
                     inward ? target.lexically_relative((visible_ / name).parent_path()) : target};
    } else if (S_ISREG(stamp[0])) {
      found[name] = {Kind::File, store / name};
    }
  }
}

Snapshot Workspace::collect(const fs::path& store) {
  Snapshot found;
  gather("", store, found);
  // Moving comes last: it changes the stamp of every hard link to the file.
  for (const auto& [name, entry] : found) {
    if (entry.kind == Kind::File && entry.path.native().starts_with(store.native())) {
      make_folders(entry.path.parent_path());
      fs::rename(work_ / name, entry.path);
    }
  }
  return found;
}

Process Workspace::process(const fs::path& changes) {
  Process process{.directory = visible_, .on_tick = on_tick_};
  if (settings_.no_sandbox)
    return process;
  process.sandbox.emplace();
  if (shares_) {
    if (!changes.empty() && !overlays_)
      overlays_ = !is_within(scratch(), settings_.folder) && can_overlay(settings_.folder, scratch());
    process.sandbox->mounts.push_back({.source = settings_.folder,
                                       .target = real_folder_in_sandbox(),
                                       .changes = overlays_.value_or(false) ? changes : fs::path()});
  }
  process.sandbox->mounts.push_back({.source = work_, .target = visible_, .writable = true});
  return process;
}

fs::path Workspace::expose(Process& process, const fs::path& folder, std::string_view name,
                           bool writable) const {
  if (process.sandbox)
    return process.sandbox->mounts.emplace_back(Mount{folder, fs::path(sandbox_annex) / name, writable})
        .target;
  // A link keeps the path the same for every variant, as the mount does.
  fs::path link = scratch() / "exposed" / name;
  remove_tree(link);
  place_entry({Kind::Link, fs::absolute(folder)}, link);
  return link;
}

std::string Workspace::redirect(const std::string& command) const {
  if (!settings_.no_sandbox)
    return command;
  const std::string from = settings_.folder;
  std::string text = command + ' ';
  for (const char next : std::string_view("/ '\";"))
    text = replace_all(text, from + next, std::string{'\0', next});
  text.pop_back();
  return replace_all(text, std::string(1, '\0'), work_.native());
}

void Workspace::check_disk(const Outcome& outcome) const {
  constexpr std::uintmax_t nearly_nothing = 1U << 20U;
  constexpr std::uintmax_t little = 256U << 20U;
  const bool complained = (outcome.err + outcome.out).find("No space left on device") != std::string::npos ||
                          outcome.err.find("the disk is full") != std::string::npos;
  if (!outcome.ok() && fs::space(scratch()).available < (complained ? little : nearly_nothing))
    fail_on_file("work in", state_home(), ENOSPC);
}

} // namespace acclimate::project
