#pragma once

#include <optional>
#include <string_view>

namespace acclimate {

/// Where a function's name and its parameters or arguments stand in the text of a declaration or a call.
struct NameAndList {
  std::size_t name = 0;
  std::size_t open = 0;  ///< The opening parenthesis.
  std::size_t close = 0; ///< The one that matches it.
  bool is_empty = false; ///< There is nothing between them, or only `void`.
};

[[nodiscard]] bool is_name_character(char character);

/// For the first use of the name that a parenthesis follows.
[[nodiscard]] std::optional<NameAndList> find_list(std::string_view text, std::string_view name);

} // namespace acclimate
