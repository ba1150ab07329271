#include "model/source.h"

#include <algorithm>
#include <string_view>

namespace acclimate {

std::string SourceFile::line_end() const {
  const std::size_t first = text.find('\n');
  return first != std::string::npos && first > 0 && text[first - 1] == '\r' ? "\r\n" : "\n";
}

std::size_t SourceFile::line_start(std::size_t offset) const {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::size_t previous = offset == 0 ? std::string::npos : text.rfind('\n', offset - 1);
  if (previous != std::string::npos)
    return previous + 1;
  return text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string SourceFile::indentation(std::size_t offset) const {
  const std::size_t start = line_start(offset);
  return text.substr(start, std::min(text.find_first_not_of(" \t", start), text.size()) - start);
}

} // namespace acclimate
