#pragma once

#include "analysis/effects.h"

#include <memory>

struct isl_ctx;

namespace acclimate::analysis {

/// Linear constraints on symbolic values, in isl's notation. Entry values are its parameters. Whatever is not
/// linear becomes a free variable, so a formula errs by having too many solutions.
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

  [[nodiscard]] bool is_exact() const { return free_ == 0; }
  [[nodiscard]] const std::vector<Monomial>& parameters() const { return parameters_; }
  [[nodiscard]] std::string text() const;

private:
  std::string value(const Polynomial& value);
  std::string condition(AtomId id);
  std::string name(const Monomial& monomial);
  std::string define(AtomId id);
  std::string define_counter(AtomId id);
  void add_bound(const std::string& index, const Polynomial& bound, bool upper);
  bool can_split(int splits);
  std::string new_variable();
  std::string quotient(const Polynomial& dividend, std::int64_t divisor, bool floors);
  std::string leave_free(const Monomial& monomial);

  const Terms& terms_;
  std::vector<Monomial> parameters_;
  std::map<Monomial, std::string> names_;
  std::set<std::string> free_names_;
  std::vector<std::string> variables_;
  std::vector<std::string> constraints_;
  int splits_ = 0;
  std::size_t free_ = 0; ///< How often something inexact was used.
};

/// Answers questions about formulas with isl, within a fixed amount of work. Throws PastLimit beyond it.
class Solver {
public:
  explicit Solver(Terms& terms);

  [[nodiscard]] bool has_solution(const Formula& formula);

  /// A condition on entry values under which `formula` has no solution. It is simplified for where `setting`,
  /// which the formula implies, has one.
  [[nodiscard]] Polynomial excluding(const Formula& formula, const Formula& setting);

private:
  void count_question();

  Terms& terms_;
  std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context_;
  std::map<std::string, bool> answers_;
  std::size_t questions_ = 0;
};

} // namespace acclimate::analysis
