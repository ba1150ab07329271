#pragma once

#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "analysis/nest_source.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace acclimate::analysis {

/// Ends an attempt to restructure. The loop keeps its verdict, so no reason is shown.
struct CannotRestructure : std::exception {};

void insist(bool holds);

/// Questions on running the statements of some loops in another order. A yes is proven under `guard()`, and a
/// no only unproven. Whatever can't be reordered at all throws CannotRestructure.
class Reordering {
public:
  /// The loops follow one another, from the subject's. `symbolic` is as for Proof.
  Reordering(const Subject& subject, const std::vector<SourceLoop>& loops, bool symbolic);

  /// For each of the loops. Each scalar that they assign is local and has no address.
  std::vector<Iterations> iterations;
  std::set<VariableId> assigned;
  std::set<VariableId> declared;
  std::set<AtomId> written_bases;
  bool has_own_memory = false;

  [[nodiscard]] const Effects& effects(std::size_t loop) const { return effects_[loop].effects; }

  /// Whether no two of the sections conflict where the counter has different values.
  [[nodiscard]] bool is_independent(const std::vector<Section>& sections, AtomId counter);

  /// Whether all of `first` may run before all of `second`, which follows it within the `common` counters.
  [[nodiscard]] bool can_distribute(const std::vector<Section>& first, const std::vector<Section>& second,
                                    const Path& common);

  /// Requires that the loops run at all, so that their bounds may be worked out early.
  void require_running(const Path& counters);

  /// The first value of a counter and the one past its last, over all iterations of outer loops, as C.
  /// Requires that sums of these and a tile's length can't overflow.
  std::pair<std::string, std::string> require_modest_range(AtomId counter);

  /// Adds the checks that different bases don't overlap, and makes sure that nothing reads an assigned scalar
  /// after the last loop.
  [[nodiscard]] Guard guard(Liveness& liveness);

  /// What the loops write, for comparing the arrays of two runs. Absent if that can't be said in C.
  [[nodiscard]] std::optional<Footprint> footprint();

private:
  void drop_conversions(Iterations& settled);
  [[nodiscard]] Dependences& dependences(AtomId counter);
  [[nodiscard]] Polynomial pivot(std::size_t depth);
  void add_separations(Guard& guard);

  const Subject& subject_;
  Terms& terms_;
  const Node& last_;
  bool symbolic_;
  Spelling spelling_;
  std::deque<LoopEffects> effects_;
  std::vector<Section> all_;
  Conditions conditions_;
  std::map<AtomId, Dependences> dependences_;
};

/// What `attempt(true)` proves with the names of constants, unless `attempt(false)` proves more with their
/// present values. Empty if both throw.
[[nodiscard]] std::vector<Schedule>
for_any_constants(const std::function<std::vector<Schedule>(bool)>& attempt);

} // namespace acclimate::analysis
