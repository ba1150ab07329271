#pragma once

#include "model/program.h"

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

/// Whether some file may know the array only as `extern T name[]`, so that `sizeof` fails there.
[[nodiscard]] bool is_declared_without_length(const Program& program, VariableId array);

/// The offset after the `;` of an array's declaration, if nothing in it from the name on has an initialiser.
[[nodiscard]] std::optional<std::size_t> end_of_plain_declaration(const Program& program, VariableId array);

} // namespace acclimate
