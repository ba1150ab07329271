#include "project/object_cache.h"

#include "project/dependencies.h"
#include "support/hash.h"

#include <algorithm>

namespace acclimate::project {
namespace {

bool has_side_files(const std::string& flag) {
  static const Words prefixes = {
      "-gsplit-dwarf", "--coverage", "-ftest-coverage", "-fprofile",    "-fauto-profile", "-save-temps",
      "-fstack-usage", "-fdump-",    "-fmodule",        "-include-pch", "-fplugin",       "-Wa,",
      "-MJ",           "-aux-info"};
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) { return flag.starts_with(prefix); });
}

} // namespace

ObjectCache::ObjectCache(const fs::path& folder, const Words& command, const fs::path& source) {
  if (std::ranges::any_of(command, has_side_files))
    return;
  Hasher key;
  key.add(fs::current_path().native()).add_all(command).add(hash_of(source));
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(name);
    key.add(value == nullptr ? "" : value);
  }
  folder_ = folder / key.digest();
}

std::optional<std::string> ObjectCache::fetch(const fs::path& object) {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_, absent)) {
    if (entry.path().extension() != ".d")
      continue;
    std::string rule = read_file(entry.path());
    if (entry.path().stem() == state_of(rule)) {
      write_file(object, read_file(folder_ / entry.path().stem()));
      return rule;
    }
  }
  return std::nullopt;
}

void ObjectCache::store(const fs::path& object, const std::string& rule) {
  if (folder_.empty())
    return;
  const std::string state = state_of(rule);
  clone_file(object, folder_ / state);
  write_file(folder_ / (state + ".d"), rule);
}

std::vector<Reading> ObjectCache::readings(const std::string& rule) {
  std::vector<Reading> found;
  for (const std::string& file : parse_dependencies(rule))
    found.push_back({fs::absolute(file), fs::weakly_canonical(fs::absolute(file)), hash_of(file)});
  return found;
}

const std::string& ObjectCache::hash_of(const std::string& file) {
  const auto [entry, is_new] = hashes_.try_emplace(file);
  if (std::error_code absent; is_new && fs::is_regular_file(file, absent))
    entry->second = hash_file(file);
  return entry->second;
}

std::string ObjectCache::state_of(const std::string& rule) {
  Hasher state;
  for (const std::string& file : parse_dependencies(rule))
    state.add(file).add(hash_of(file));
  return state.digest();
}

} // namespace acclimate::project
