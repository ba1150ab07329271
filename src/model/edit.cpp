#include "model/edit.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace acclimate {

std::string apply_edits(const std::string& text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const Edit& edit) { return std::pair(edit.offset, edit.length > 0); });
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.offset < copied || edit.offset + edit.length > text.size())
      throw std::logic_error("edits overlap or leave the file " + edit.file);
    result.append(text, copied, edit.offset - copied).append(edit.text);
    copied = edit.offset + edit.length;
  }
  return result.append(text, copied);
}

} // namespace acclimate
