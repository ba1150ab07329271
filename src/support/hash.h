#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace acclimate {

/// 32 hexadecimal digits, the same on every machine. Not proof against forgery.
[[nodiscard]] std::string hash_text(std::string_view bytes);

/// As hash_text of the file's bytes. Throws Failure.
[[nodiscard]] std::string hash_file(const std::filesystem::path& path);

/// Hashes a sequence of fields: ("ab", "c") and ("a", "bc") differ.
class Hasher {
public:
  Hasher& add(std::string_view field);

  template <typename Strings>
  Hasher& add_all(const Strings& fields) {
    add(std::to_string(fields.size()));
    for (const auto& field : fields)
      add(field);
    return *this;
  }

  [[nodiscard]] std::string digest() const { return hash_text(fields_); }

private:
  std::string fields_;
};

} // namespace acclimate
