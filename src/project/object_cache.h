#pragma once

#include "project/job.h"

#include <map>
#include <optional>

namespace acclimate::project {

/// Keeps the objects of one compiler command, each under the hashes of all the files that it read.
class ObjectCache {
public:
  /// `command` names no output. It is run in the current folder.
  ObjectCache(const fs::path& folder, const Words& command, const fs::path& source);

  /// Writes the object, and returns its dependency rule, if one is kept whose files are all unchanged.
  [[nodiscard]] std::optional<std::string> fetch(const fs::path& object);
  void store(const fs::path& object, const std::string& rule);

  /// The files that the rule names, as they are now.
  [[nodiscard]] std::vector<Reading> readings(const std::string& rule);

private:
  const std::string& hash_of(const std::string& file);
  std::string state_of(const std::string& rule);

  fs::path folder_; ///< Empty if the command writes or reads more than the cache can see.
  std::map<std::string, std::string> hashes_;
};

} // namespace acclimate::project
