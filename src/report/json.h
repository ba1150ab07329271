#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace acclimate::report {

/// The document, indented, with a final line end. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& document);

} // namespace acclimate::report
