#include "analysis/limits.h"
#include "analysis/solver.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace acclimate::analysis {
namespace {

std::int64_t small(int low, int high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

Polynomial random_polynomial() {
  Polynomial result = small(-5, 5);
  for (std::int64_t term = small(0, 3); term > 0; --term)
    result = result + Polynomial::of(static_cast<AtomId>(small(0, 2))) *
                          (Polynomial::of(static_cast<AtomId>(small(0, 2))) * small(0, 1) + small(-4, 4));
  return result;
}

RC_GTEST_PROP(Polynomials, DivisionLosesNothing, ()) {
  const Polynomial dividend = random_polynomial() * random_polynomial();
  const Polynomial divisor = random_polynomial();
  const auto [quotient, remainder] = dividend.divided_by(divisor);
  RC_ASSERT(quotient * divisor + remainder == dividend);
}

TEST(Polynomials, OverflowIsPastALimit) {
  const Polynomial large = std::int64_t{1} << 40;
  EXPECT_THROW((void)(large * large), PastLimit);
}

/// The solver must agree with C's own arithmetic, for negative dividends too.
RC_GTEST_PROP(Solver, AgreesWithBruteForce, ()) {
  const Program program;
  Terms terms(program);
  const std::int64_t first = small(-9, 9);
  const std::int64_t last = small(-9, 9);
  const std::int64_t step = small(1, 3);
  const std::int64_t divisor = small(1, 4);
  const std::int64_t cap = small(-3, 3);
  const std::int64_t wanted = small(-6, 6);
  const Polynomial index =
      terms.make({.kind = AtomKind::Counter, .value = 1, .operands = {first, last, step, 0}});
  Formula formula(terms);
  formula.add_zero(terms.make(AtomKind::Divide, {index, divisor}) +
                   terms.make(AtomKind::Remainder, {index + 1, divisor}) +
                   terms.make(AtomKind::Min, {index, cap}) - wanted);
  formula.add_path({index.atoms().front()});

  bool found = false;
  for (std::int64_t at = first; at <= last; at += step)
    found = found || (at / divisor) + ((at + 1) % divisor) + std::min(at, cap) == wanted;
  RC_ASSERT(formula.is_exact());
  RC_ASSERT(Solver(terms).has_solution(formula) == found);
}

TEST(Formula, IsInexactWhereItIsNotLinear) {
  const Program program;
  Terms terms(program);
  const Polynomial index = terms.make({.kind = AtomKind::Counter, .value = 1, .operands = {0, 3, 1, 0}});
  Formula formula(terms);
  formula.add_zero(index * index - 2);
  EXPECT_FALSE(formula.is_exact());
  EXPECT_TRUE(Solver(terms).has_solution(formula));
}

} // namespace
} // namespace acclimate::analysis
