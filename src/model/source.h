#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace acclimate {

using FileId = std::int32_t;
inline constexpr std::int32_t no_id = -1;

/// A file of the user's tree, byte for byte.
struct SourceFile {
  std::string path; ///< Relative to the tree's root.
  std::string text;

  /// "\r\n" if the file ends its lines so, otherwise "\n".
  [[nodiscard]] std::string line_end() const;
  /// The offset at which the line holding `offset` starts, after any byte-order mark.
  [[nodiscard]] std::size_t line_start(std::size_t offset) const;
  /// The blanks that open the line holding `offset`.
  [[nodiscard]] std::string indentation(std::size_t offset) const;
};

/// The bytes [begin, end) of a file. Text that a macro produces has the range of the macro's use.
struct SourceRange {
  FileId file = no_id;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t line = 0;
};

} // namespace acclimate
