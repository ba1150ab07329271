#pragma once

#include "analysis/context.h"

namespace acclimate::analysis {

/// An access to memory that iterations share, as a distance from its base.
struct Section {
  const Access* access = nullptr;
  AtomId base = no_id;
  Polynomial offset;
  Polynomial size;
  Path path;
  /// If the offset is within a row, the subscripts of that row, outermost first.
  std::vector<Polynomial> rows;

  [[nodiscard]] bool writes() const { return access->writes; }
};

/// A loop's effects, with all that is the same in every iteration made explicit.
struct Iterations {
  AtomId counter = no_id;
  std::vector<Section> sections;
  std::vector<Obstacle> obstacles;
  std::vector<Polynomial> numbers;             ///< As in Effects.
  std::map<AtomId, Polynomial> inner_counters; ///< What has become of those that the scalars refer to.
  std::set<AtomId> header_bases;               ///< Of what the header reads.
  std::set<AtomId> cell_bases;                 ///< Of the memory that Cell atoms stand for.
  std::set<AtomId> constants;                  ///< The Named atoms that were met.
  std::size_t dropped = 0;                     ///< How many sections and obstacles proved unreachable.

  /// Rewrites every value. Sections and obstacles that can no longer be reached are dropped.
  void rewrite(Terms& terms, Substitution& substitution);
};

/// Takes each load from a fixed address as fixed, unless the loop writes there through the same base. A write
/// through another base is still to be ruled out: the load's own section is kept for that.
///
/// `keeps_name` says which named constants stay symbolic; the others become their present values.
[[nodiscard]] Iterations settle(Context& context, const LoopEffects& loop,
                                const std::function<bool(const Atom&)>& keeps_name);

/// Joins sections that lie side by side in the same executions.
[[nodiscard]] std::vector<Section> coalesced(std::vector<Section> sections);

} // namespace acclimate::analysis
