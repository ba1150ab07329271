#include "trial/lines.h"

#include "support/text.h"

#include <algorithm>

namespace acclimate::trial {
namespace {

/// std::regex recurses for each character, so a long line is matched in pieces.
std::string replace_matches(std::string_view line, const std::vector<std::regex>& patterns,
                            const char* format) {
  constexpr std::size_t piece_length = 4096;
  std::string result;
  for (std::size_t start = 0; start < line.size(); start += piece_length) {
    std::string piece(line.substr(start, piece_length));
    for (const std::regex& pattern : patterns)
      piece = std::regex_replace(piece, pattern, format, std::regex_constants::match_not_null);
    result += piece;
  }
  return result;
}

} // namespace

Lines read_lines(std::string_view text, const std::vector<std::regex>& ignore) {
  Lines lines;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view content = line.substr(0, line.find_last_not_of("\r\n") + 1);
    const std::string rest = replace_matches(content, ignore, " ");
    if (rest == content) {
      lines.kept.push_back({number, std::string(line)});
      continue;
    }
    lines.matched.push_back({number, replace_matches(content, ignore, "[$&]"), true});
    if (!split_fields(rest).empty())
      lines.kept.push_back({number, rest, true});
  }
  return lines;
}

std::string excerpt(std::string_view line, const std::set<std::size_t>& marked) {
  constexpr std::size_t longest = 100;
  const std::vector<Field> fields = split_fields(line);
  std::string text;
  std::size_t first_mark = 0;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (index > 0 && fields[index - 1].text.end() != fields[index].text.begin())
      text += ' ';
    if (!marked.empty() && index == *marked.begin())
      first_mark = text.size();
    const std::string field(fields[index].text);
    text += marked.contains(index) ? "[" + field + "]" : field;
  }
  std::ranges::replace_if(text, [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, '?');
  if (text.size() > longest && first_mark > longest / 2)
    text = "..." + text.substr(first_mark - (longest / 2));
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

std::vector<std::string> columns_of(const std::vector<Field>& fields) {
  // So many numbers in a line are a row of one array, and not a record of different quantities.
  constexpr std::ptrdiff_t row_length = 9;
  if (std::ranges::count_if(fields, &Field::is_number) >= row_length)
    return {fields.size(), "row " + std::string(fields[0].is_number() ? "" : fields[0].text)};
  std::string form;
  for (const Field& field : fields)
    form += field.kind == FieldKind::Word ? field.text : "#";
  std::vector<std::string> columns;
  columns.reserve(fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index)
    columns.push_back(fields[index].is_number() ? std::to_string(index) + " " + form : "");
  return columns;
}

} // namespace acclimate::trial
