#include "analysis/solver.h"

#include "analysis/limits.h"

#include <isl/constraint.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::analysis {
namespace {

/// isl's own count of pivots and allocations, for all the questions on one loop.
constexpr unsigned long most_operations = 2'000'000;
constexpr int most_pieces = 4;

template <auto release>
struct Releaser {
  template <typename Object>
  void operator()(Object* object) const {
    release(object);
  }
};
template <typename Object, auto release>
using Owned = std::unique_ptr<Object, Releaser<release>>;
using Set = Owned<isl_set, isl_set_free>;
using Polyhedron = Owned<isl_basic_set, isl_basic_set_free>;

[[noreturn]] void too_hard() {
  throw PastLimit("its subscripts and conditions are past the limit of the integer solver");
}

bool answer(isl_bool given) {
  if (given == isl_bool_error)
    too_hard();
  return given == isl_bool_true;
}

std::int64_t number(isl_val* taken) {
  const Owned<isl_val, isl_val_free> owned(taken);
  constexpr long largest = 1L << 60;
  if (!answer(isl_val_is_int(taken)) || isl_val_cmp_si(taken, largest) > 0 ||
      isl_val_cmp_si(taken, -largest) < 0)
    too_hard();
  return isl_val_get_num_si(taken);
}

/// Builds sets whose dimensions are the parameters and then the variables. It goes by matrices, since isl's
/// parser takes many times longer than the questions do.
struct Builder {
  isl_ctx* context;
  int parameters;

  [[nodiscard]] isl_mat* matrix(const Conjunction& constraints, int variables, bool equalities) const {
    const int columns = parameters + variables + 1;
    isl_mat* rows =
        isl_mat_add_zero_rows(isl_mat_alloc(context, 0, columns),
                              std::ranges::count(constraints, equalities, &Constraint::is_equality));
    int row = 0;
    for (const Constraint& constraint : constraints) {
      if (constraint.is_equality != equalities)
        continue;
      for (const auto& [unknown, coefficient] : constraint.value.terms()) {
        const int own = unknown.empty() ? variables : unknown.front();
        rows = isl_mat_set_element_val(rows, row, own < 0 ? -1 - own : parameters + own,
                                       isl_val_int_from_si(context, coefficient));
      }
      ++row;
    }
    return rows;
  }

  [[nodiscard]] Polyhedron polyhedron(const Conjunction& constraints, int variables) const {
    return Polyhedron(isl_basic_set_from_constraint_matrices(
        isl_space_set_alloc(context, 0, parameters + variables), matrix(constraints, variables, true),
        matrix(constraints, variables, false), isl_dim_param, isl_dim_set, isl_dim_div, isl_dim_cst));
  }

  /// Calls `visit` on each case that has points, until it returns true.
  bool any_case(const System& system, const Conjunction& chosen, std::size_t next,
                const std::function<bool(Polyhedron)>& visit) const {
    Polyhedron points = polyhedron(chosen, system.variables);
    if (answer(isl_basic_set_is_empty(points.get())))
      return false;
    if (next == system.choices.size())
      return visit(std::move(points));
    return std::ranges::any_of(system.choices[next], [&](Conjunction alternative) {
      alternative.insert(alternative.end(), chosen.begin(), chosen.end());
      return any_case(system, alternative, next + 1, visit);
    });
  }

  [[nodiscard]] Set points(const System& system) const {
    Set all(isl_set_empty(isl_space_set_alloc(context, 0, parameters + system.variables)));
    any_case(system, system.always, 0, [&](Polyhedron some) {
      all.reset(isl_set_union(all.release(), isl_set_from_basic_set(some.release())));
      return false;
    });
    return all;
  }

  [[nodiscard]] Set points(const Formula& formula) const {
    Set left = points(formula.system());
    for (const Exclusion& exclusion : formula.exclusions()) {
      isl_set* excluded =
          isl_set_project_out(points(exclusion.system).release(), isl_dim_set, parameters + exclusion.shared,
                              exclusion.system.variables - exclusion.shared);
      left.reset(
          isl_set_subtract(left.release(), isl_set_add_dims(excluded, isl_dim_set,
                                                            formula.system().variables - exclusion.shared)));
      if (answer(isl_set_is_empty(left.get())))
        break;
    }
    return left;
  }

  /// At least the values of the parameters for which the formula has a solution.
  [[nodiscard]] isl_set* where_solvable(const Formula& formula) const {
    return isl_set_coalesce(isl_set_remove_divs(
        isl_set_project_out(points(formula).release(), isl_dim_set, parameters, formula.system().variables)));
  }
};

/// That the parameters lie outside a polyhedron.
Polynomial outside(Terms& terms, isl_basic_set* piece, const std::vector<Monomial>& parameters) {
  const Owned<isl_constraint_list, isl_constraint_list_free> constraints(
      isl_basic_set_get_constraint_list(piece));
  if (!constraints || isl_basic_set_dim(piece, isl_dim_div) != 0)
    too_hard();
  Polynomial any = 0;
  for (int at = 0; at < isl_constraint_list_size(constraints.get()); ++at) {
    const Owned<isl_constraint, isl_constraint_free> constraint(
        isl_constraint_list_get_at(constraints.get(), at));
    Polynomial margin = number(isl_constraint_get_constant_val(constraint.get()));
    for (int parameter = 0; parameter < std::ssize(parameters); ++parameter)
      margin.add(parameters[parameter],
                 number(isl_constraint_get_coefficient_val(constraint.get(), isl_dim_set, parameter)));
    const AtomKind kind =
        answer(isl_constraint_is_equality(constraint.get())) ? AtomKind::IsZero : AtomKind::AtLeastZero;
    any = terms.make(AtomKind::Or, {any, terms.negation(terms.make(kind, {margin}))});
  }
  return any;
}

} // namespace

Solver::Solver(Terms& terms) : terms_(terms), context_(nullptr, isl_ctx_free) {}

isl_ctx* Solver::ask() {
  if (++questions_ > most_questions)
    throw PastLimit(fmt::format("it needs more than the limit of {} dependence tests", most_questions));
  if (!context_) {
    context_.reset(isl_ctx_alloc());
    isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context_.get(), most_operations);
  }
  return context_.get();
}

bool Solver::has_solution(const Formula& formula) {
  const auto parameters = static_cast<int>(formula.parameters().size());
  if (!formula.exclusions().empty())
    return !answer(isl_set_is_empty(Builder{ask(), parameters}.points(formula).get()));
  const System& system = formula.system();
  if (const auto known = answers_.find(system); known != answers_.end())
    return known->second;
  const bool found =
      Builder{ask(), parameters}.any_case(system, system.always, 0, [](Polyhedron) { return true; });
  return answers_[system] = found;
}

Polynomial Solver::excluding(const Formula& formula, const Formula& setting) {
  const Builder builder{ask(), static_cast<int>(formula.parameters().size())};
  Set solvable(builder.where_solvable(formula));
  Set context(builder.where_solvable(setting));
  solvable.reset(isl_set_remove_divs(isl_set_gist(solvable.release(), context.release())));
  const Owned<isl_basic_set_list, isl_basic_set_list_free> pieces(isl_set_get_basic_set_list(solvable.get()));
  if (!pieces || isl_basic_set_list_size(pieces.get()) > most_pieces)
    return 0;
  Polynomial all = 1;
  for (int at = 0; at < isl_basic_set_list_size(pieces.get()); ++at) {
    const Polyhedron piece(isl_basic_set_list_get_at(pieces.get(), at));
    all = terms_.make(AtomKind::And, {all, outside(terms_, piece.get(), formula.parameters())});
  }
  return all;
}

} // namespace acclimate::analysis
