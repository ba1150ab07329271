#pragma once

#include "tuning/status.h"

#include <cstdio>

namespace acclimate::report {

/// Such as "Searching: 4 tried, best 1.82x (measured), 3:10 left".
[[nodiscard]] std::string progress_text(const tuning::Status& status);

/// Rewrites one line on a terminal. Elsewhere it prints a line for each piece of news.
class ProgressLine {
public:
  explicit ProgressLine(std::FILE* stream);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const tuning::Status& status);

  /// Leaves the terminal's line empty for other output.
  void clear();

private:
  std::FILE* stream_;
  bool is_terminal_;
  std::optional<tuning::Status> shown_;
};

} // namespace acclimate::report
