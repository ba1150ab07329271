#pragma once

#include "targets/target.h"

namespace acclimate::targets {

/// OpenMP threads and SIMD on the host. A region's `mapping` is `threads`, `simd` or `threads+simd`. That of
/// a restructured nest is like `threads+tile` or `tile`, and its `restructure` names the schedule.
/// A mapping with threads may end in `+dynamic`, `+collapse` or `+threshold` (see sharing.h). The children of
/// a region with `threads+team` are the loops that share its threads (see teams.h).
class Multicore final : public Target {
public:
  [[nodiscard]] std::string_view name() const override { return "multicore"; }
  [[nodiscard]] std::vector<Gene> genes(const Program& program, const Findings& findings,
                                        const GeneOptions& options) const override;
  [[nodiscard]] Plan plan(const Program& program, const Findings& findings, const std::vector<Gene>& genes,
                          const Genome& genome) const override;
  [[nodiscard]] Plan plan_everything(const Program& program, const Findings& findings,
                                     const GeneOptions& options) const override;
  [[nodiscard]] Rewrite emit(const Program& program, const Findings& findings,
                             const Plan& plan) const override;
};

} // namespace acclimate::targets
