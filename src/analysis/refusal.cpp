#include "analysis/refusal.h"

#include <sstream>

#include <fmt/core.h>

namespace acclimate::analysis {

std::string Subject::where(const Node& node, const Node* call) const {
  const SourceRange& range = node.range.line != 0 ? node.range : loop.range;
  std::string place = range.file == loop.range.file || range.file == no_id
                          ? fmt::format("line {}", range.line)
                          : fmt::format("{}:{}", context.program.files[range.file].path, range.line);
  if (call != nullptr)
    place += fmt::format(", through `{}` on {}", context.program.functions[call->id].name, where(*call));
  return place;
}

std::string Subject::quote(const Node& node) const {
  constexpr std::size_t longest = 48;
  if (node.is(NodeKind::Variable))
    return name(node.id);
  if (node.range.file == no_id)
    return "memory";
  std::istringstream words(context.program.text_of(node.range).substr(0, 4 * longest));
  std::string text;
  for (std::string word; words >> word;)
    text += (text.empty() ? "" : " ") + word;
  return fmt::format("`{}`", text.size() > longest ? text.substr(0, longest) + "..." : text);
}

std::string Subject::cite(const Access& access) const {
  return fmt::format("{} ({})", quote(*access.node), where(*access.node, access.call));
}

std::string Subject::name(VariableId variable) const {
  return fmt::format("`{}`", context.program.variables[variable].name);
}

} // namespace acclimate::analysis
