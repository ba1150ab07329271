#include "trial/expectation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace acclimate::trial {
namespace {

using Bytes = std::shared_ptr<const std::string>;

Difference compare_sizes(const std::string& name, const std::string& expected, const std::string& found) {
  if (expected.size() == found.size())
    return std::nullopt;
  return fmt::format("{} has {} bytes instead of {}", name, found.size(), expected.size());
}

class ExpectedBytes : public Expectation {
public:
  ExpectedBytes(std::string name, std::string bytes)
      : name_(std::move(name)), bytes_(std::make_shared<std::string>(std::move(bytes))) {}

  [[nodiscard]] std::unique_ptr<Expectation> clone() const override {
    return std::make_unique<ExpectedBytes>(*this);
  }

  void rebase(const std::string& contents) override { bytes_ = std::make_shared<std::string>(contents); }

  [[nodiscard]] Difference compare(const std::string& found, const std::string* accurate) const override {
    if (found == *bytes_ || (accurate != nullptr && found == *accurate))
      return std::nullopt;
    if (Difference sizes = compare_sizes(name_, *bytes_, found))
      return sizes;
    return fmt::format("{} differs from byte {} on", name_,
                       std::ranges::mismatch(found, *bytes_).in1 - found.begin());
  }

private:
  std::string name_;
  Bytes bytes_;
};

class ExpectedReals : public Expectation {
public:
  ExpectedReals(std::string name, std::string bytes, int real_bytes, Tolerance tolerance)
      : name_(std::move(name)), bytes_(std::make_shared<std::string>(std::move(bytes))), width_(real_bytes),
        tolerance_(std::move(tolerance)) {}

  [[nodiscard]] std::unique_ptr<Expectation> clone() const override {
    return std::make_unique<ExpectedReals>(*this);
  }

  void rebase(const std::string& contents) override { bytes_ = std::make_shared<std::string>(contents); }

  [[nodiscard]] Difference compare(const std::string& found, const std::string* accurate) const override {
    if (Difference sizes = compare_sizes(name_, *bytes_, found))
      return sizes;
    const bool has_accurate = accurate != nullptr && accurate->size() == found.size();
    for (std::size_t index = 0; index < count(); ++index) {
      const double expected = value(*bytes_, index);
      const double actual = value(found, index);
      if (tolerance_.allows(expected, actual, noise_))
        continue;
      const double truth = has_accurate ? value(*accurate, index) : expected;
      if (!has_accurate || !tolerance_.allows(truth, actual, std::abs(expected - truth) + noise_))
        return fmt::format("{}, value {}: {:.9g} became {:.9g}", name_, index, expected, actual);
    }
    if (found.compare(count() * width_, width_, *bytes_, count() * width_, width_) != 0)
      return fmt::format("{} differs after its last whole value", name_);
    return std::nullopt;
  }

  /// Noise is judged against the largest value, since a sum that cancels to near zero keeps the error of its
  /// terms.
  void learn_noise(const std::string& rounded) override {
    if (rounded.size() != bytes_->size())
      return;
    double largest = 0;
    double deviation = 0;
    for (std::size_t index = 0; index < count(); ++index) {
      const double expected = value(*bytes_, index);
      if (std::isfinite(expected) && std::isfinite(value(rounded, index))) {
        largest = std::max(largest, std::abs(expected));
        deviation = std::max(deviation, std::abs(value(rounded, index) - expected));
      }
    }
    if (deviation <= largest * tolerance_.noise_ceiling / 10)
      noise_ = std::max(noise_, noise_factor * deviation);
  }

  [[nodiscard]] std::vector<Allowance> allowances() const override {
    if (noise_ == 0)
      return {};
    return {{Allowance::Cause::Rounding, name_, fmt::format("{} values", count()), noise_}};
  }

private:
  [[nodiscard]] std::size_t count() const { return bytes_->size() / width_; }

  [[nodiscard]] double value(const std::string& bytes, std::size_t index) const {
    const auto read = [&](auto real) {
      std::memcpy(&real, bytes.data() + (index * width_), sizeof real);
      return static_cast<double>(real);
    };
    return width_ == sizeof(float) ? read(0.0F) : read(0.0);
  }

  std::string name_;
  Bytes bytes_;
  std::size_t width_;
  Tolerance tolerance_;
  double noise_ = 0;
};

} // namespace

bool Tolerance::allows(double expected, double found, double slack) const {
  if (!std::isfinite(expected) || !std::isfinite(found))
    return expected == found || (std::isnan(expected) && std::isnan(found));
  if (exact)
    return expected == found;
  return std::abs(found - expected) <= std::max(slack, atol + (rtol * std::abs(expected)));
}

std::unique_ptr<Expectation> expect_bytes(std::string name, std::string bytes) {
  return std::make_unique<ExpectedBytes>(std::move(name), std::move(bytes));
}

std::unique_ptr<Expectation> expect_reals(std::string name, std::string bytes, int real_bytes,
                                          const Tolerance& tolerance) {
  return std::make_unique<ExpectedReals>(std::move(name), std::move(bytes), real_bytes, tolerance);
}

bool is_binary(std::string_view bytes) {
  constexpr std::string_view text_controls = "\a\b\t\n\v\f\r\x1b";
  return std::ranges::any_of(bytes, [&](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && text_controls.find(byte) == std::string_view::npos;
  });
}

int guess_real_bytes(const std::string& first, const std::string& second) {
  if (first.size() != second.size() || first.size() % sizeof(float) != 0)
    return 0;
  // Rounding changes the low half of a double and seldom the high one, but floats in all places alike.
  std::array<std::size_t, 2> changed_halves{};
  for (std::size_t offset = 0; offset < first.size(); offset += sizeof(float))
    if (first.compare(offset, sizeof(float), second, offset, sizeof(float)) != 0)
      ++changed_halves.at(offset / sizeof(float) % 2);
  const int real_bytes =
      first.size() % sizeof(double) == 0 && 10 * changed_halves[1] < changed_halves[0] ? 8 : 4;
  ExpectedReals reals({}, first, real_bytes, {});
  reals.learn_noise(second);
  return reals.compare(second, nullptr) ? 0 : real_bytes;
}

} // namespace acclimate::trial
