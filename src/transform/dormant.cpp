#include "transform/dormant.h"

#include "transform/layout.h"

namespace acclimate::transform {

std::vector<Edit> keep_dormant(const Program& program) {
  std::vector<Edit> edits;
  std::set<std::pair<FileId, std::uint32_t>> silenced;
  std::set<FileId> undefined;
  for (const Unit& unit : program.units) {
    if (unit.tests_openmp && !unit.honours_openmp && unit.file != no_id &&
        undefined.insert(unit.file).second) {
      const SourceFile& file = program.files[unit.file];
      edits.push_back(insert_lines(
          file, file.line_start(0),
          {"#undef _OPENMP /* The code under it was off before OpenMP was turned on, and stays off. */"}));
    }
    for (const SourceRange& directive : unit.directives) {
      if (!silenced.emplace(directive.file, directive.begin).second)
        continue;
      const SourceFile& file = program.files[directive.file];
      const std::string new_line = file.line_end() + file.indentation(directive.begin);
      const std::string text = program.text_of(directive);
      edits.push_back({file.path, directive.begin, text.size(),
                       text.starts_with('#')
                           ? "#if 0 /* Off before OpenMP was turned on, and not proven safe. */" + new_line +
                                 text + new_line + "#endif"
                           : "/* an OpenMP directive that was off, and is not proven safe */"});
    }
  }
  return edits;
}

} // namespace acclimate::transform
