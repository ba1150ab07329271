#include "instrument/widen.h"

#include "instrument/wrap.h"

#include <fmt/format.h>

#include <algorithm>

namespace acclimate::instrument {
namespace {

/// Only a plain name can be shadowed.
bool is_widenable(const Reduction& reduction) {
  return reduction.section.empty() && (reduction.real_bytes == 4 || reduction.real_bytes == 8) &&
         (reduction.operation == "+" || reduction.operation == "*") &&
         reduction.name.find_first_of(".-[*(:") == std::string::npos;
}

/// Inside the wrap the accumulator's name stands for a wider variable, so the loop's text stays as it is.
Wrap widen(const Loop& loop, const Reduction& reduction, std::size_t number, Widening widening) {
  const bool is_float = reduction.real_bytes == 4;
  const char* type = is_float ? "double" : "long double";
  const char* nudge = is_float ? " * (1 + 3e-7)" : " * (1 + 6e-16L)";
  const std::string wide = fmt::format("acclimate_wide_{}", number);
  return {loop.range, fmt::format("{{ {0} {1} = {2}; {{ {0} {2} = {1}; ", type, wide, reduction.name),
          fmt::format(" {0} = {1}; }} {1} = {0}{2}; }}", wide, reduction.name,
                      widening == Widening::Nudged ? nudge : "")};
}

} // namespace

bool can_widen(const LoopFinding& finding) {
  return std::ranges::any_of(finding.reductions, is_widenable);
}

Rewrite widened(Rewrite base, const Program& program, const Findings& findings,
                const std::vector<LoopId>& loops, Widening widening) {
  std::vector<Wrap> wraps;
  for (const LoopId loop : loops)
    for (const Reduction& reduction : findings[loop].reductions) {
      // Widening again inside would only round the outer accumulator's type to itself.
      bool widened_outside = false;
      for (LoopId outer = program.loops[loop].parent; outer != no_id; outer = program.loops[outer].parent)
        widened_outside = widened_outside || (std::ranges::count(loops, outer) > 0 &&
                                              std::ranges::count(findings[outer].reductions, reduction) > 0);
      if (is_widenable(reduction) && !widened_outside)
        wraps.push_back(widen(program.loops[loop], reduction, wraps.size(), widening));
    }
  return with_wraps(std::move(base), program, std::move(wraps));
}

} // namespace acclimate::instrument
