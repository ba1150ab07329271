#pragma once

#include "analysis/formula.h"

#include <memory>

struct isl_ctx;

namespace acclimate::analysis {

/// Answers questions about formulas with isl, within a fixed amount of work. Throws PastLimit beyond it.
class Solver {
public:
  explicit Solver(Terms& terms);

  [[nodiscard]] bool has_solution(const Formula& formula);

  /// A condition on entry values under which `formula` has no solution; 0 if there is no simple one. It is
  /// simplified for where `setting`, which `formula` extends, has one.
  [[nodiscard]] Polynomial excluding(const Formula& formula, const Formula& setting);

private:
  isl_ctx* ask();

  Terms& terms_;
  std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context_;
  std::map<System, bool> answers_;
  std::size_t questions_ = 0;
};

} // namespace acclimate::analysis
