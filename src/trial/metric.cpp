#include "trial/metric.h"

#include "support/text.h"
#include "trial/fields.h"

#include <ranges>

namespace acclimate::trial {
namespace {

std::optional<double> first_number(const std::string& text) {
  for (const Field& field : split_fields(text))
    if (field.is_number())
      return field.value;
  return std::nullopt;
}

std::optional<double> read_line(const std::string& line, const std::regex& pattern) {
  std::smatch match;
  if (!std::regex_search(line, match, pattern))
    return std::nullopt;
  if (match.size() > 1)
    return first_number(match[1]);
  const std::optional<double> within = first_number(match[0]);
  return within ? within : first_number(match.suffix());
}

} // namespace

std::optional<double> read_metric(const Outputs& outputs, const std::regex& pattern) {
  constexpr std::size_t longest_line = 4096; // std::regex recurses for each character.
  for (const char* stream : {standard_output, standard_error}) {
    if (!outputs.contains(stream))
      continue;
    const std::vector<std::string_view> lines = split_lines(outputs.at(stream));
    for (const std::string_view line : std::views::reverse(lines))
      if (const std::optional<double> figure =
              read_line(std::string(line.substr(0, std::min(line.find('\n'), longest_line))), pattern))
        return figure;
  }
  return std::nullopt;
}

} // namespace acclimate::trial
