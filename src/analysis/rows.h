#pragma once

#include "analysis/extents.h"

namespace acclimate::analysis {

/// The section as an element of the array of row pointers that leads to it: `base` is the first pointer that
/// is the same in every iteration, and `rows` the offsets from there on. Absent if it is not reached so.
[[nodiscard]] std::optional<Section> through_rows(const Terms& terms, Section section);

/// Writes the part of a guard that follows row pointers.
class RowWalker {
public:
  /// `all` are the loop's sections. A walk loads only what they show that the loop would.
  RowWalker(const Subject& subject, Conditions& conditions, Spelling spelling,
            const std::vector<Section>& all, AtomId counter);

  /// Adds a section whose base varies. Returns false if a guard can't follow it.
  [[nodiscard]] bool add(const Section& section);

  /// The check for the sections that were added.
  [[nodiscard]] std::optional<RowCheck> finish();

private:
  struct Walk {
    const Section* section = nullptr;
    std::vector<std::string> steps; ///< Without the judged loop.
    std::string row;
    Polynomial begin;
    Polynomial end;
  };

  [[nodiscard]] bool can_load(const Polynomial& value, bool is_address = false);
  [[nodiscard]] bool may_be_stale(const Atom& read, AtomId base, bool is_address) const;
  [[nodiscard]] bool is_followed_before(const Section& section, std::size_t depth, const std::string& row);
  [[nodiscard]] std::optional<std::string> head_of(AtomId step, bool only_tests);
  [[nodiscard]] Spelling spelling_for(const Path& path) const;

  const Subject& subject_;
  Terms& terms_;
  Conditions& conditions_;
  Spelling outside_;
  std::optional<Spelling> spelling_; ///< With names for the counters of the section at hand.
  const std::vector<Section>& all_;
  AtomId counter_;
  std::vector<Walk> walks_;
  std::set<Polynomial> loaded_; ///< The addresses that the walks load from.
};

} // namespace acclimate::analysis
