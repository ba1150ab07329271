#pragma once

#include "model/measurement.h"
#include "store/database.h"

#include <optional>

namespace acclimate::store {

/// Measurements by key. Each is stored whole or not at all, so a kill at any moment loses one at most.
class Trials {
public:
  /// All of it can be measured again, so a damaged file, or one of another schema version, is started afresh.
  explicit Trials(const fs::path& path);

  [[nodiscard]] std::optional<Measurement> find(const std::string& key);

  /// Replaces any earlier one of that key. Outputs that are alike share their bytes.
  void put(const std::string& key, const Measurement& measurement);

private:
  void put_files(const std::string& key, const Outputs& files, bool are_probes);

  Database database_;
};

} // namespace acclimate::store
