#include "model/declaration_text.h"

#include <cctype>

namespace acclimate {

bool is_name_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::optional<NameAndList> find_list(std::string_view text, std::string_view name) {
  constexpr std::string_view blanks = " \t\r\n";
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t open = text.find_first_not_of(blanks, at + name.size());
    if ((at > 0 && is_name_character(text[at - 1])) || open == std::string_view::npos || text[open] != '(')
      continue;
    int depth = 0;
    for (std::size_t close = open; close < text.size(); ++close) {
      depth += static_cast<int>(text[close] == '(') - static_cast<int>(text[close] == ')');
      if (depth > 0)
        continue;
      std::size_t first = text.find_first_not_of(blanks, open + 1);
      if (text.substr(first).starts_with("void"))
        first = text.find_first_not_of(blanks, first + 4);
      return NameAndList{at, open, close, first == close};
    }
  }
  return std::nullopt;
}

bool is_declared_without_length(const Program& program, VariableId array) {
  const Variable& variable = program.variables[array];
  if (variable.storage != Storage::External || program.types[variable.type].kind != TypeKind::Array)
    return false;
  const std::string sought = variable.name + "[]";
  for (const SourceFile& file : program.files)
    for (std::size_t at = file.text.find(sought); at != std::string::npos;
         at = file.text.find(sought, at + 1)) {
      const std::size_t statement = file.text.find_last_of(";{}", at) + 1;
      if (at > 0 && !is_name_character(file.text[at - 1]) &&
          std::string_view(file.text).substr(statement, at - statement).find("extern") !=
              std::string_view::npos)
        return true;
    }
  return false;
}

std::optional<std::size_t> end_of_plain_declaration(const Program& program, VariableId array) {
  const SourceRange& name = program.variables[array].declared;
  if (name.file == no_id || program.text_of(name) != program.variables[array].name)
    return std::nullopt;
  const std::string& text = program.files[name.file].text;
  const std::size_t end = text.find_first_of(";=/#", name.end);
  return end != std::string::npos && text[end] == ';' && text[name.end] == '[' ? std::optional(end + 1)
                                                                               : std::nullopt;
}

} // namespace acclimate
