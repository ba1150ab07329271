#pragma once

#include "analysis/conditions.h"
#include "analysis/solver.h"

namespace acclimate::analysis {

/// Two sections that different iterations may share, one of them written.
struct Conflict {
  const Access* write = nullptr;
  const Access* other = nullptr;
  bool certain = false; ///< It was found, rather than not ruled out.
};

/// The refusal that names a conflict, with the usual remedy if `remedy` is empty.
[[nodiscard]] Refusal refusal_for(const Subject& subject, const Conflict& conflict,
                                  const std::string& remedy);

/// Questions about sections that have one base. A proof may add to the conditions.
class Dependences {
public:
  /// `surroundings` are things that are usually true on entry. They only rule out guards that can't pass.
  Dependences(Terms& terms, Conditions& conditions, AtomId counter, std::vector<Polynomial> surroundings)
      : terms_(terms), conditions_(conditions), solver_(terms), counter_(counter),
        surroundings_(std::move(surroundings)) {}

  /// Absent if iterations are proven independent.
  [[nodiscard]] std::optional<Conflict> find_conflict(const std::vector<Section>& sections);

  /// Whether they are independent subscript by subscript, given that each stays within its dimension.
  /// `strides` are those of an array of arrays.
  [[nodiscard]] bool is_independent_by_dimension(const std::vector<Section>& sections,
                                                 const std::vector<Polynomial>& strides);

  /// Whether iterations are independent with no further condition.
  [[nodiscard]] bool is_independent_as_it_stands(const std::vector<Section>& sections);

  /// Whether the conditions leave room for the setting, with each loop of variable length that long.
  [[nodiscard]] bool can_pass(Formula setting, const Path& path, std::int64_t least_extent);

  [[nodiscard]] Terms& terms() { return terms_; }
  [[nodiscard]] Conditions& conditions() { return conditions_; }
  [[nodiscard]] Solver& solver() { return solver_; }

private:
  /// A write, and an access of another iteration that has atoms of its own.
  struct Pair {
    const Section& write;
    const Section& other;
    AtomId other_counter;
  };

  [[nodiscard]] Formula both_run(const Pair& pair);
  [[nodiscard]] bool is_independent(const Pair& pair, bool& certain);
  [[nodiscard]] bool separate_by_strides(const Pair& pair, const Formula& setting,
                                         const std::vector<Polynomial>& strides);
  [[nodiscard]] bool fits_stride(const Pair& pair, const Polynomial& stride, const Polynomial& within);

  Terms& terms_;
  Conditions& conditions_;
  Solver solver_;
  AtomId counter_;
  bool may_require_ = true;
  std::vector<Polynomial> surroundings_;
};

} // namespace acclimate::analysis
