#pragma once

#include "trial/fields.h"

#include <regex>
#include <set>

namespace acclimate::trial {

struct Line {
  std::size_t number = 0; ///< In the output as printed, from 1.
  std::string text;       ///< With its line end, and without what `--ignore` matches.
  bool matched = false;   ///< A pattern of `--ignore` matched.
};

struct Lines {
  std::vector<Line> kept;
  std::vector<Line> matched; ///< Every line that a pattern matched, with the match in brackets.
};

/// A line of which the patterns leave only blanks is not kept.
[[nodiscard]] Lines read_lines(std::string_view text, const std::vector<std::regex>& ignore);

/// The line for a message: short, on one line, and with the fields at `marked` in brackets.
[[nodiscard]] std::string excerpt(std::string_view line, const std::set<std::size_t>& marked = {});

/// For each field, a name that it shares with those that play the same part in lines of the same form.
[[nodiscard]] std::vector<std::string> columns_of(const std::vector<Field>& fields);

} // namespace acclimate::trial
