#pragma once

#include "analysis/effects.h"

namespace acclimate::analysis {

/// A polynomial of degree one whose atoms number a formula's unknowns: variables from 0 up, and parameters
/// from -1 down.
using Linear = Polynomial;

/// `value >= 0`, or `value == 0`.
struct Constraint {
  Linear value;
  bool is_equality = false;
  auto operator<=>(const Constraint&) const = default;
};

using Conjunction = std::vector<Constraint>;
using Alternatives = std::vector<Conjunction>;

/// The integer points that meet all of `always`, and one alternative of each of `choices`.
struct System {
  int variables = 0;
  Conjunction always;
  std::vector<Alternatives> choices;
  auto operator<=>(const System&) const = default;
};

/// A system whose variables from `shared` on are its own. The formula's points have no such extension.
struct Exclusion {
  int shared = 0;
  System system;
};

/// Linear constraints on symbolic values. Entry values are its parameters. Whatever is not linear becomes a
/// free variable, so a formula errs by having too many solutions.
class Formula {
public:
  explicit Formula(const Terms& terms) : terms_(terms) {}

  void add_at_least_zero(const Polynomial& value);
  void add_zero(const Polynomial& value);
  void add_condition(const Polynomial& condition);
  void add_path(const Path& path);

  /// Adds that the constraints which `describe` adds have no solution, whatever values their own variables
  /// take. Returns false, and adds nothing, if they are not exact.
  bool add_none(const std::function<void()>& describe);

  [[nodiscard]] bool is_exact() const { return state_.inexact_uses == 0; }
  [[nodiscard]] const std::vector<Monomial>& parameters() const { return parameters_; }
  [[nodiscard]] const System& system() const { return state_.system; }
  [[nodiscard]] const std::vector<Exclusion>& exclusions() const { return exclusions_; }

private:
  struct Meaning {
    Linear value;
    bool exact = true;
  };
  /// What `add_none` takes back.
  struct State {
    System system;
    std::map<Monomial, Meaning> meanings;
    int splits = 0;
    std::size_t inexact_uses = 0;
  };

  Linear linear(const Polynomial& value);
  Linear meaning(const Monomial& monomial);
  Alternatives cases(AtomId condition, bool holds);
  std::optional<Linear> define(AtomId id);
  std::optional<Linear> define_division(const Atom& atom);
  Linear define_counter(const Atom& counter);
  Linear either(const Alternatives& when, const Linear& taken, const Alternatives& unless,
                const Linear& otherwise);
  Linear leave_free(const Monomial& monomial);
  Linear new_variable() { return Linear::of(state_.system.variables++); }
  void add_bound(const Linear& index, const Polynomial& bound, bool upper);
  void add(const Alternatives& alternatives);
  bool can_split(int splits);

  const Terms& terms_;
  std::vector<Monomial> parameters_;
  std::vector<Exclusion> exclusions_;
  State state_;
};

} // namespace acclimate::analysis
