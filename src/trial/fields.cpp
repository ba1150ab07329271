#include "trial/fields.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <ctime>

namespace acclimate::trial {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}
bool is_blank(char letter) {
  return std::isspace(static_cast<unsigned char>(letter)) != 0;
}
bool is_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalpha(byte) != 0 || letter == '_' || byte >= 0x80;
}

char at(std::string_view text, std::size_t index) {
  return index < text.size() ? text[index] : '\0';
}

std::size_t skip(std::string_view text, std::size_t index, bool (*test)(char)) {
  while (test(at(text, index)))
    ++index;
  return index;
}

bool starts_with_month(std::string_view text) {
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::size_t found = text.size() < 3 ? std::string_view::npos : months.find(text.substr(0, 3));
  return found != std::string_view::npos && found % 3 == 0;
}

/// The length of the match, or 0. In the pattern `9` is a digit, `?` an optional digit, `_` an optional blank
/// and `M` a month's short name.
std::size_t match(std::string_view text, std::string_view pattern) {
  std::size_t length = 0;
  for (const char wanted : pattern) {
    const char letter = at(text, length);
    if (wanted == 'M' && starts_with_month(text.substr(length)))
      length += 3;
    else if (wanted == '?' || wanted == '9' ? is_digit(letter) : letter == (wanted == '_' ? ' ' : wanted))
      ++length;
    else if (wanted != '?' && wanted != '_')
      return 0;
  }
  return is_digit(at(text, length)) ? 0 : length;
}

std::size_t stamp_length(std::string_view text) {
  static constexpr std::array patterns{"9999-99-99", "9999/99/99", "99/99/99??",         "99.99.9999",
                                       "M _9? 9999", "9? M 9999",  "9?:99:99.9????????", "9?:99:99 9999",
                                       "9?:99:99",   "M _9?"};
  for (const char* pattern : patterns)
    if (const std::size_t length = match(text, pattern); length > 0)
      return length;
  return 0;
}

/// Reads the number that starts `text`; the field's text is empty if none does.
Field read_number(std::string_view text) {
  const std::size_t start = at(text, 0) == '-' || at(text, 0) == '+' ? 1 : 0;
  std::size_t end = skip(text, start, is_letter);
  const std::string_view word = text.substr(start, end - start);
  if (word == "inf" || word == "nan" || word == "INF" || word == "NAN")
    return {FieldKind::Real, text.substr(0, end),
            std::strtod(std::string(text.substr(0, end)).c_str(), nullptr)};

  const std::size_t point = end = skip(text, start, is_digit);
  if (at(text, point) == '.' && is_digit(at(text, point + 1)))
    end = skip(text, point + 1, is_digit);
  if (end == start)
    return {};
  double place = end > point ? -static_cast<double>(end - point - 1) : 0;
  const std::size_t exponent = end + (at(text, end + 1) == '-' || at(text, end + 1) == '+' ? 2 : 1);
  if ((at(text, end) == 'e' || at(text, end) == 'E') && is_digit(at(text, exponent))) {
    const std::size_t sign = end + 1;
    end = skip(text, exponent, is_digit);
    place += std::strtod(std::string(text.substr(sign, end - sign)).c_str(), nullptr);
  }
  return {end == point ? FieldKind::Integer : FieldKind::Real, text.substr(0, end),
          std::strtod(std::string(text.substr(0, end)).c_str(), nullptr), std::pow(10.0, place)};
}

/// `before` is the character before `text`.
Field read_field(std::string_view text, char before) {
  // Digits in a name, a hash or a version are no quantity, and have no last digit to round.
  const bool attached = is_letter(before) || is_digit(before);
  if (const std::size_t length = is_digit(before) ? 0 : stamp_length(text); length > 0)
    return {FieldKind::Stamp, text.substr(0, length)};
  if (attached && is_digit(text[0]))
    return read_number(text.substr(0, skip(text, 0, is_digit)));
  if (!attached || text[0] == '-') {
    const Field number = read_number(text);
    const bool dotted = at(text, number.text.size()) == '.' && is_digit(at(text, number.text.size() + 1));
    if (!number.text.empty())
      return dotted ? Field{FieldKind::Word, number.text} : number;
  }
  return {FieldKind::Word, text.substr(0, std::max<std::size_t>(1, skip(text, 0, is_letter)))};
}

} // namespace

std::vector<Field> split_fields(std::string_view line) {
  std::vector<Field> fields;
  for (std::size_t index = skip(line, 0, is_blank); index < line.size();) {
    fields.push_back(read_field(line.substr(index), index > 0 ? line[index - 1] : ' '));
    index = skip(line, index + fields.back().text.size(), is_blank);
  }
  return fields;
}

bool is_recent_date(std::string_view stamp) {
  constexpr std::time_t day = 86'400;
  const std::time_t now = std::time(nullptr);
  for (const std::time_t moment : {now, now - day}) {
    std::tm parts{};
    localtime_r(&moment, &parts);
    for (const char* format :
         {"%F", "%Y/%m/%d", "%D", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%b %e %Y", "%d %b %Y"}) {
      std::array<char, 32> text{};
      if (std::strftime(text.data(), text.size(), format, &parts) > 0 && stamp == text.data())
        return true;
    }
  }
  return false;
}

} // namespace acclimate::trial
