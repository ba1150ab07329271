#pragma once

#include "analysis/distribution.h"

namespace acclimate::analysis {

/// Chooses an order and tiles for a part's loops, from the strides of its accesses.
///
/// Any two accesses that conflict have the same values of the independent indices, so only the other loops
/// decide which comes first. Those keep their order here, and only the innermost of them, with the others
/// outside it, is cut into tiles or jams. That makes each arrangement legal.
class Arrangement {
public:
  Arrangement(const Subject& subject, const NestSource& source, const Part& part);

  /// Whether the strides alone leave room for a better arrangement.
  [[nodiscard]] bool may_improve() const;

  /// With the best loop innermost and an independent one outermost. With `tiles`, also tiled and jammed where
  /// that should pay. Needs Part::independent.
  [[nodiscard]] Stage arrange(bool tiles, const Distribution& distribution, Reordering& reordering) const;

private:
  enum class Stride : std::uint8_t { None, Unit, Far };
  /// Positions among the part's loops.
  using Order = std::vector<std::size_t>;

  [[nodiscard]] const SourceLoop& loop(std::size_t at) const { return source_.loops[part_.loops[at]]; }
  [[nodiscard]] const Atom& counter(std::size_t at) const { return terms_[part_.counters[at]]; }
  [[nodiscard]] Stride stride(const Section& section, std::size_t at) const;
  [[nodiscard]] bool follows(std::size_t at, std::size_t leader) const;
  [[nodiscard]] bool leads(std::size_t at) const;
  [[nodiscard]] bool is_short(std::size_t at, std::int64_t length) const;
  [[nodiscard]] bool is_movable(std::size_t at) const;
  [[nodiscard]] bool is_rectangular(std::size_t at) const;
  [[nodiscard]] bool can_tile(std::size_t at) const;
  [[nodiscard]] bool can_jam(const Order& order) const;
  [[nodiscard]] bool has_reuse(const Order& order) const;
  [[nodiscard]] Order order_around(std::size_t innermost) const;
  [[nodiscard]] std::vector<const Section*> packable(const Order& order, const Distribution& distribution,
                                                     const Reordering& reordering) const;
  [[nodiscard]] Order best_order(bool tiles, const Distribution& distribution,
                                 const Reordering& reordering) const;
  void tile(Stage& stage, const Order& order, std::size_t depth, int length, Reordering& reordering) const;
  void jam(Stage& stage, const Order& order, const Distribution& distribution, Reordering& reordering) const;
  [[nodiscard]] bool can_accumulate(const Section& write, std::size_t jammed,
                                    const Distribution& distribution) const;

  const Program& program_;
  Terms& terms_;
  const NestSource& source_;
  const Part& part_;
  std::vector<Section> distinct_;
};

} // namespace acclimate::analysis
