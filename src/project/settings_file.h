#pragma once

#include "project/settings.h"

namespace acclimate::project {

inline constexpr std::string_view settings_file_name = "acclimate.toml";

/// Lays the file's keys over the settings. Throws a UsageError that starts with the file and line.
void read_settings_file(const fs::path& file, Settings& settings);

} // namespace acclimate::project
