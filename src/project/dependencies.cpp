#include "project/dependencies.h"

#include <algorithm>

namespace acclimate::project {

Words parse_dependencies(std::string_view rule) {
  const std::string joined = replace_all(std::string(rule), "\\\n", " ");
  const std::string line = joined.substr(0, joined.find('\n')) + " ";
  Words files;
  std::string file;
  for (std::size_t at = std::min(line.find(": "), line.size()) + 1; at < line.size(); ++at) {
    const std::string_view pair = std::string_view(line).substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "\\:" || pair == "$$") {
      file += line[++at];
    } else if (line[at] != ' ') {
      file += line[at];
    } else if (!file.empty()) {
      files.push_back(file);
      file.clear();
    }
  }
  return files;
}

} // namespace acclimate::project
