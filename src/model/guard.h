#pragma once

#include <string>
#include <vector>

namespace acclimate {

/// The elements pointer[begin] up to, and without, pointer[end]. All three are C expressions.
struct Span {
  std::string pointer;
  std::string begin;
  std::string end;
  bool operator==(const Span&) const = default;
};

/// Two pieces of memory that must not overlap.
struct Separation {
  Span first;
  Span second;
  bool same_start_passes = false; ///< Identical pointers are safe too.
  bool operator==(const Separation&) const = default;
};

/// Finds the extent of data-dependent subscripts by walking them before the loop does.
struct Scan {
  std::string name;               ///< Defines the `long` variables NAME_begin and NAME_end.
  std::vector<std::string> steps; ///< Nested `for (...)` and `if (...)` heads, outermost first.
  std::string begin;              ///< The elements touched at the innermost step.
  std::string end;
  std::vector<Separation> separations; ///< Those that need this scan and no later one.
  std::vector<std::string> conditions; ///< On the extent that it finds.
  bool operator==(const Scan&) const = default;
};

/// The elements that one access touches, for every pass of the `for (...)` and `if (...)` heads.
struct Touch {
  std::vector<std::string> steps;
  Span span;
  bool writes = false;
  bool operator==(const Touch&) const = default;
};

/// Follows row pointers before the loop does, to see that no iteration writes what another touches.
struct RowCheck {
  std::string loop;          ///< The head of a loop over the iterations; empty if there is nothing to check.
  std::vector<Touch> each;   ///< By one iteration.
  std::vector<Touch> common; ///< By any. Writes among these are not checked against one another.
  bool operator==(const RowCheck&) const = default;
};

/// What must hold on entry to a loop for its proof to apply. The parts are evaluated in the order declared
/// here, stopping at the first that fails: an earlier one makes a later one safe to evaluate.
struct Guard {
  /// Conditions on macros and other named constants, which hold for their present values.
  std::vector<std::string> constants;
  std::vector<std::string> conditions;
  std::vector<Separation> separations;
  std::vector<Scan> scans;
  RowCheck rows;
  /// When it fails, running the moved loop on one thread is not enough: the untouched loop must run.
  bool needs_original = false;
  /// The proof needs only the separations: the conditions serve to work out their spans.
  bool only_separates = false;

  [[nodiscard]] bool checks_at_run_time() const {
    return !conditions.empty() || !separations.empty() || !scans.empty() || !rows.loop.empty();
  }
  [[nodiscard]] bool empty() const { return constants.empty() && !checks_at_run_time(); }
  bool operator==(const Guard&) const = default;
};

} // namespace acclimate
