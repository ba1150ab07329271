#pragma once

#include "model/edit.h"
#include "model/program.h"

namespace acclimate::instrument {

/// Text to put on both sides of a range.
struct Wrap {
  SourceRange range;
  std::string before;
  std::string after;
};

/// For a loop that stands for several, in a row with it or within it: all of those, in order.
using Spans = std::map<LoopId, std::vector<LoopId>>;

[[nodiscard]] std::vector<LoopId> span_of(const Spans& spans, LoopId loop);

/// Adds the wraps, properly nested, to `rewrite`, and the probes' declarations to each file that they touch.
/// Where they meet an edit that is already there, they go around it.
[[nodiscard]] Rewrite with_wraps(Rewrite rewrite, const Program& program, std::vector<Wrap> wraps);

/// The C file that every instrumented build must link.
[[nodiscard]] std::string probes_source();

} // namespace acclimate::instrument
