#include "instrument/wrap.h"

#include "instrument/runtime_text.h"
#include "support/text.h"

#include <algorithm>
#include <ranges>

namespace acclimate::instrument {

std::vector<LoopId> span_of(const Spans& spans, LoopId loop) {
  return spans.contains(loop) ? spans.at(loop) : std::vector{loop};
}

Rewrite with_wraps(Rewrite rewrite, const Program& program, std::vector<Wrap> wraps) {
  std::ranges::stable_sort(wraps, [](const Wrap& first, const Wrap& second) {
    return std::pair(first.range.begin, second.range.end) < std::pair(second.range.begin, first.range.end);
  });
  std::set<FileId> files;
  std::set<std::pair<FileId, std::uint32_t>> starts;
  for (const Wrap& wrap : wraps) {
    files.insert(wrap.range.file);
    starts.emplace(wrap.range.file, wrap.range.begin);
  }
  std::vector<Edit> leading;
  std::vector<Edit> trailing;
  for (const FileId id : files) {
    const SourceFile& file = program.files[id];
    leading.push_back({file.path, file.line_start(0), 0, prelude_text + std::string("#line 1\n")});
  }
  // One range may end right where the next begins.
  for (const Wrap& wrap : std::views::reverse(wraps))
    (starts.contains({wrap.range.file, wrap.range.end}) ? leading : trailing)
        .push_back({program.files[wrap.range.file].path, wrap.range.end, 0, wrap.after});
  for (const Wrap& wrap : wraps)
    leading.push_back({program.files[wrap.range.file].path, wrap.range.begin, 0, wrap.before});
  append(leading, rewrite.edits);
  append(leading, trailing);
  rewrite.edits = std::move(leading);
  rewrite.environment["ACCLIMATE_PROBES"] = "{shared}";
  return rewrite;
}

std::string probes_source() {
  return std::string(prelude_text) + probes_text + laps_text;
}

} // namespace acclimate::instrument
