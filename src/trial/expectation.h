#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <regex>
#include <string>
#include <vector>

namespace acclimate::trial {

struct Tolerance {
  double rtol = 1e-6;
  double atol = 0;
  bool exact = false; ///< No real may differ, not even in its last digit.
  /// A value that a change of rounding moves by more than this part of itself amplifies rounding.
  double noise_ceiling = 2e-3;
  std::vector<std::regex> ignore;

  /// Equal infinities agree, and so do two NaNs.
  [[nodiscard]] bool allows(double expected, double found, double slack) const;
};

/// Rounding noise varies from build to build, so a variant may be this many times as far off as the one seen.
inline constexpr double noise_factor = 8;

/// Something that the check leaves out or loosens.
struct Allowance {
  enum class Cause : std::uint8_t { Clock, BuildDate, Pattern, Rounding, Compiler };
  Cause cause = Cause::Clock;
  std::string where; ///< Such as "standard output, line 4".
  std::string what;  ///< The line with the fields in brackets, or a description.
  double within = 0; ///< For Rounding: the absolute difference allowed.
};

/// Where and how two outputs disagree, as a phrase; nothing if they agree.
using Difference = std::optional<std::string>;

/// What one stream or file of the original holds, and what has been learnt about how it may vary.
class Expectation {
public:
  virtual ~Expectation() = default;

  [[nodiscard]] virtual std::unique_ptr<Expectation> clone() const = 0;

  /// Expects other contents from now on, and keeps what was learnt.
  virtual void rebase(const std::string& contents) = 0;

  /// A value also passes if it is at least as close to that in `accurate`, if given, as the original's is.
  [[nodiscard]] virtual Difference compare(const std::string& found, const std::string* accurate) const = 0;

  /// Learns which fields tell the time, from two runs under one scripted clock that start a second apart.
  /// Returns what differs in any other way.
  [[nodiscard]] virtual Difference learn_clock(const std::string& scripted, const std::string& shifted) {
    const Difference difference = compare(scripted, nullptr);
    return difference ? difference : compare(shifted, nullptr);
  }

  /// Learns which fields say when the program was built, from another build.
  virtual void learn_build_dates(const std::string& /*rebuilt*/) {}

  /// Learns which lines give the compiler's version, from a build by another compiler.
  virtual void learn_compiler(const std::string& /*rebuilt*/) {}

  /// Widens the tolerance by the differences that are small enough to be rounding noise, and by no others.
  virtual void learn_noise(const std::string& /*rounded*/) {}

  [[nodiscard]] virtual std::vector<Allowance> allowances() const { return {}; }
};

/// Lines of words and numbers. Words and integers match exactly, reals within the tolerance or their last
/// digit.
[[nodiscard]] std::unique_ptr<Expectation> expect_text(std::string name, const std::string& text,
                                                       const Tolerance& tolerance);

/// An array of `float` (4) or `double` (8).
[[nodiscard]] std::unique_ptr<Expectation> expect_reals(std::string name, std::string bytes, int real_bytes,
                                                        const Tolerance& tolerance);

[[nodiscard]] std::unique_ptr<Expectation> expect_bytes(std::string name, std::string bytes);

[[nodiscard]] bool is_binary(std::string_view bytes);

/// 4 or 8 if the two look like arrays of reals of that size that differ only by rounding, otherwise 0.
[[nodiscard]] int guess_real_bytes(const std::string& first, const std::string& second);

} // namespace acclimate::trial
