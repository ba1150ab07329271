#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace acclimate::analysis {

using AtomId = std::int32_t;

/// A product of atoms, in ascending order. The empty one is 1.
using Monomial = std::vector<AtomId>;

/// A polynomial over the integers. Arithmetic is exact: it throws PastLimit where it would overflow.
class Polynomial {
public:
  Polynomial() = default;
  Polynomial(std::int64_t constant) { add({}, constant); } // NOLINT(google-explicit-constructor)
  static Polynomial of(AtomId atom);
  static Polynomial of(const Monomial& monomial, std::int64_t coefficient);

  [[nodiscard]] const std::map<Monomial, std::int64_t>& terms() const { return terms_; }
  [[nodiscard]] std::optional<std::int64_t> constant() const;
  [[nodiscard]] std::int64_t constant_part() const;
  /// The atom, if the polynomial is just that.
  [[nodiscard]] std::optional<AtomId> atom() const;
  /// All that appear, ascending.
  [[nodiscard]] std::vector<AtomId> atoms() const;
  /// The greatest common divisor of the coefficients, leaving out the constant's if asked.
  [[nodiscard]] std::int64_t content(bool with_constant = true) const;
  /// The term of highest degree.
  [[nodiscard]] std::pair<Monomial, std::int64_t> leading() const;
  /// Each coefficient divided by a positive number, rounding down.
  [[nodiscard]] Polynomial scaled_down(std::int64_t divisor) const;

  struct Division;
  /// `*this == divisor * quotient + remainder`, with the terms that the divisor's leading one divides moved
  /// to the quotient.
  [[nodiscard]] Division divided_by(const Polynomial& divisor) const;

  void add(const Monomial& monomial, std::int64_t coefficient);

  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator-(const Polynomial& value) { return value * -1; }
  friend Polynomial operator-(const Polynomial& left, const Polynomial& right) { return left + -right; }
  auto operator<=>(const Polynomial&) const = default;

private:
  std::map<Monomial, std::int64_t> terms_;
};

struct Polynomial::Division {
  Polynomial quotient;
  Polynomial remainder;
};

[[nodiscard]] std::int64_t floor_quotient(std::int64_t dividend, std::int64_t positive_divisor);

} // namespace acclimate::analysis
