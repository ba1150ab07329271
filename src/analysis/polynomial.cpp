#include "analysis/polynomial.h"

#include "analysis/limits.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace acclimate::analysis {
namespace {

constexpr std::size_t highest_degree = 12;

[[noreturn]] void too_large() {
  throw PastLimit("its index arithmetic is too large to follow");
}

} // namespace

std::int64_t floor_quotient(std::int64_t dividend, std::int64_t positive_divisor) {
  return (dividend / positive_divisor) - static_cast<int>(dividend % positive_divisor < 0);
}

Polynomial Polynomial::of(AtomId atom) {
  return of({atom}, 1);
}

Polynomial Polynomial::of(const Monomial& monomial, std::int64_t coefficient) {
  Polynomial result;
  result.add(monomial, coefficient);
  return result;
}

void Polynomial::add(const Monomial& monomial, std::int64_t coefficient) {
  std::int64_t& sum = terms_[monomial];
  if (__builtin_add_overflow(sum, coefficient, &sum) || sum == std::numeric_limits<std::int64_t>::min() ||
      terms_.size() > most_terms || monomial.size() > highest_degree)
    too_large();
  if (sum == 0)
    terms_.erase(monomial);
}

std::optional<std::int64_t> Polynomial::constant() const {
  return terms_.empty() || (terms_.size() == 1 && terms_.begin()->first.empty())
             ? std::optional(constant_part())
             : std::nullopt;
}

std::int64_t Polynomial::constant_part() const {
  return !terms_.empty() && terms_.begin()->first.empty() ? terms_.begin()->second : 0;
}

std::optional<AtomId> Polynomial::atom() const {
  if (terms_.size() != 1 || terms_.begin()->first.size() != 1 || terms_.begin()->second != 1)
    return std::nullopt;
  return terms_.begin()->first.front();
}

std::vector<AtomId> Polynomial::atoms() const {
  std::vector<AtomId> all;
  for (const auto& [monomial, coefficient] : terms_)
    all.insert(all.end(), monomial.begin(), monomial.end());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::int64_t Polynomial::content(bool with_constant) const {
  std::int64_t divisor = 0;
  for (const auto& [monomial, coefficient] : terms_)
    if (with_constant || !monomial.empty())
      divisor = std::gcd(divisor, coefficient);
  return divisor;
}

std::pair<Monomial, std::int64_t> Polynomial::leading() const {
  std::pair<Monomial, std::int64_t> best;
  for (const auto& term : terms_)
    if (term.first.size() >= best.first.size())
      best = term;
  return best;
}

Polynomial Polynomial::scaled_down(std::int64_t divisor) const {
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms_)
    result.add(monomial, floor_quotient(coefficient, divisor));
  return result;
}

Polynomial::Division Polynomial::divided_by(const Polynomial& divisor) const {
  const auto [lead, scale] = divisor.leading();
  Division result{.remainder = *this};
  for (std::size_t round = 0; scale != 0 && round < most_terms; ++round) {
    const auto& terms = result.remainder.terms_;
    const auto divisible = std::ranges::find_if(terms, [&](const auto& term) {
      return term.second % scale == 0 && std::ranges::includes(term.first, lead);
    });
    if (divisible == terms.end())
      break;
    Monomial rest;
    std::ranges::set_difference(divisible->first, lead, std::back_inserter(rest));
    const Polynomial part = of(rest, divisible->second / scale);
    result = {result.quotient + part, result.remainder - part * divisor};
  }
  return result;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  for (const auto& [monomial, coefficient] : right.terms_)
    left.add(monomial, coefficient);
  return left;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  Polynomial result;
  for (const auto& [first, first_coefficient] : left.terms_)
    for (const auto& [second, second_coefficient] : right.terms_) {
      Monomial product;
      std::ranges::merge(first, second, std::back_inserter(product));
      std::int64_t coefficient = 0;
      if (__builtin_mul_overflow(first_coefficient, second_coefficient, &coefficient))
        too_large();
      result.add(product, coefficient);
    }
  return result;
}

} // namespace acclimate::analysis
