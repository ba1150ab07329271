#include "analysis/formula.h"
#include "analysis/limits.h"

#include <isl/constraint.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/val.h>

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::analysis {
namespace {

/// isl's own count of pivots and allocations, for all the questions on one loop.
constexpr unsigned long most_operations = 3'000'000;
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

[[noreturn]] void too_hard() {
  throw PastLimit("its subscripts and conditions are past the limit of the integer solver");
}

std::int64_t number(isl_val* taken) {
  const Owned<isl_val, isl_val_free> owned(taken);
  constexpr long largest = 1L << 60;
  if (isl_val_is_int(taken) != isl_bool_true || isl_val_cmp_si(taken, largest) > 0 ||
      isl_val_cmp_si(taken, -largest) < 0)
    too_hard();
  return isl_val_get_num_si(taken);
}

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
    for (int parameter = 0; parameter < isl_basic_set_dim(piece, isl_dim_param); ++parameter)
      margin.add(parameters.at(std::stoul(isl_basic_set_get_dim_name(piece, isl_dim_param, parameter) + 1)),
                 number(isl_constraint_get_coefficient_val(constraint.get(), isl_dim_param, parameter)));
    const bool is_equality = isl_constraint_is_equality(constraint.get()) == isl_bool_true;
    any = terms.make(
        AtomKind::Or,
        {any, terms.negation(terms.make(is_equality ? AtomKind::IsZero : AtomKind::AtLeastZero, {margin}))});
  }
  return any;
}

} // namespace

Solver::Solver(Terms& terms) : terms_(terms), context_(nullptr, isl_ctx_free) {}

void Solver::count_question() {
  if (++questions_ > most_questions)
    throw PastLimit(fmt::format("it needs more than the limit of {} dependence tests", most_questions));
  if (!context_) {
    context_.reset(isl_ctx_alloc());
    isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context_.get(), most_operations);
  }
  
}

bool Solver::has_solution(const Formula& formula) {
  const std::string text = formula.text();
  if (const auto known = answers_.find(text); known != answers_.end())
    return known->second;
  count_question();
  const Set set(isl_set_read_from_str(context_.get(), text.c_str()));
  const isl_bool empty = isl_set_is_empty(set.get());
  if (empty == isl_bool_error)
    too_hard();
  return answers_[text] = empty == isl_bool_false;
}

Polynomial Solver::excluding(const Formula& formula, const Formula& setting) {
  count_question();
  const auto where_solvable = [&](const Formula& question) {
    return isl_set_coalesce(
        isl_set_remove_divs(isl_set_params(isl_set_read_from_str(context_.get(), question.text().c_str()))));
  };
  const Set solvable(isl_set_remove_divs(isl_set_gist(where_solvable(formula), where_solvable(setting))));
  const Owned<isl_basic_set_list, isl_basic_set_list_free> pieces(isl_set_get_basic_set_list(solvable.get()));
  if (!pieces || isl_basic_set_list_size(pieces.get()) > most_pieces)
    return 0;
  Polynomial all = 1;
  for (int at = 0; at < isl_basic_set_list_size(pieces.get()); ++at) {
    const Owned<isl_basic_set, isl_basic_set_free> piece(isl_basic_set_list_get_at(pieces.get(), at));
    all = terms_.make(AtomKind::And, {all, outside(terms_, piece.get(), formula.parameters())});
  }
  return all;
}

} // namespace acclimate::analysis
