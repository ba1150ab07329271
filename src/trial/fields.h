#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace acclimate::trial {

enum class FieldKind : std::uint8_t {
  Word,
  Integer,
  Real,  ///< Has a point or an exponent, or is `inf` or `nan`.
  Stamp, ///< A date or a time of day.
};

/// A piece of a printed line.
struct Field {
  FieldKind kind = FieldKind::Word;
  std::string_view text;
  double value = 0;
  double last_digit = 0; ///< What one step in the last printed digit is worth.

  [[nodiscard]] bool is_number() const { return kind == FieldKind::Integer || kind == FieldKind::Real; }
};

/// The line's fields, without the blanks between them. They point into `line`.
[[nodiscard]] std::vector<Field> split_fields(std::string_view line);

/// Whether the stamp is the date of today or yesterday, as a build would record it.
[[nodiscard]] bool is_recent_date(std::string_view stamp);

} // namespace acclimate::trial
