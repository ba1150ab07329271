#include "trial/expectation.h"
#include "trial/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace acclimate::trial {
namespace {

using Cause = Allowance::Cause;
using Fields = std::vector<Field>;

/// `%g` prints a whole real as an integer, so one real of the two is enough.
bool are_reals(const Field& first, const Field& second) {
  return first.is_number() && second.is_number() &&
         (first.kind == FieldKind::Real || second.kind == FieldKind::Real);
}

bool are_stamps(const Field& first, const Field& second) {
  return first.kind == FieldKind::Stamp && second.kind == FieldKind::Stamp;
}

/// Slightly more than one step, since the step is not exact in binary.
double last_digit_of(const Field& first, const Field& second) {
  return 1.001 * std::min(first.last_digit, second.last_digit);
}

/// A duration, a rate or a reading of the clock is far from the real one under a scripted clock, and hardly
/// notices when that starts a second later. A result that is seeded from the clock behaves otherwise.
bool tells_time(const Field& real, const Field& scripted, const Field& shifted) {
  if (!real.is_number() || !scripted.is_number() || !shifted.is_number())
    return scripted.text == shifted.text || are_stamps(scripted, shifted);
  const bool steady = scripted.text == shifted.text ||
                      std::abs(scripted.value - shifted.value) <= 1e-5 * std::abs(scripted.value);
  const bool close = std::abs(scripted.value - real.value) <= 0.25 * std::abs(scripted.value);
  return steady && !close;
}

bool gives_other_version(const std::string& line, const std::string& other) {
  constexpr std::size_t longest_line = 200;
  static const std::regex only_a_version(R"(\D*(\d+\.\d+\.\d+)\D*)");
  static const std::regex some_version(R"(\d+\.\d+\.\d+)");
  std::smatch own;
  std::smatch found;
  return std::max(line.size(), other.size()) <= longest_line && std::regex_match(line, own, only_a_version) &&
         std::regex_search(other, found, some_version) && own.str(1) != found.str();
}

/// A field of the original that another run printed differently.
struct Change {
  std::size_t line = 0;
  std::size_t index = 0;
  Field field;
  Field found;
  std::string column;
};

/// The largest magnitude of a real in each column, and of all.
struct Scales {
  std::map<std::string, double> columns;
  double overall = 0;
};

class ExpectedText : public Expectation {
public:
  ExpectedText(std::string name, const std::string& text, Tolerance tolerance)
      : name_(std::move(name)), tolerance_(std::move(tolerance)),
        lines_(std::make_shared<Lines>(read_lines(text, tolerance_.ignore))) {}

  [[nodiscard]] std::unique_ptr<Expectation> clone() const override {
    return std::make_unique<ExpectedText>(*this);
  }

  void rebase(const std::string& contents) override {
    const std::size_t line_count = expected().size();
    lines_ = std::make_shared<Lines>(read_lines(contents, tolerance_.ignore));
    noise_.clear();
    if (expected().size() != line_count) {
      ignored_.clear();
      excused_.clear();
    }
  }

  [[nodiscard]] Difference compare(const std::string& found, const std::string* accurate) const override {
    const std::vector<Line> lines = read(found);
    const std::vector<Line> truths = accurate == nullptr ? std::vector<Line>() : read(*accurate);
    Difference difference = compare_lines(expected(), lines, truths);
    // More accurate sums may also change how many steps are printed.
    if (difference && accurate != nullptr && !compare_lines(truths, lines, {}))
      return std::nullopt;
    return difference;
  }

  [[nodiscard]] Difference learn_clock(const std::string& scripted, const std::string& shifted) override {
    const std::vector<Line> first = read(scripted);
    const std::vector<Line> second = read(shifted);
    if (first.size() == expected().size() && second.size() == expected().size())
      for (std::size_t line = 0; line < first.size(); ++line)
        if (first[line].text != expected()[line].text || second[line].text != expected()[line].text)
          learn_clock_line(line, split_fields(first[line].text), split_fields(second[line].text));
    // Any other change, however small, would be taken for rounding later.
    ExpectedText strict = *this;
    strict.tolerance_.exact = true;
    return strict.Expectation::learn_clock(scripted, shifted);
  }

  void learn_build_dates(const std::string& rebuilt) override {
    for_each_change(rebuilt, [&](const Change& change) {
      if (are_stamps(change.field, change.found))
        ignored_[change.line].emplace(change.index, Cause::BuildDate);
    });
  }

  void learn_compiler(const std::string& rebuilt) override {
    const std::vector<Line> lines = read(rebuilt);
    for (std::size_t line = 0; lines.size() == expected().size() && line < lines.size(); ++line)
      if (gives_other_version(expected()[line].text, lines[line].text))
        excuse(line, split_fields(expected()[line].text).size(), Cause::Compiler);
  }

  void learn_noise(const std::string& rounded) override {
    const Scales scales = measure_scales();
    // A residual or an error has no size of its own: it is small beside the results, or beside 1 if alone.
    constexpr double vanishing = 1e-5;
    const double tiny = vanishing * (scales.overall > vanishing ? std::min(1.0, scales.overall) : 1.0);
    for_each_change(rounded, [&](const Change& change) {
      const auto& [line, index, field, found, column] = change;
      const double deviation = std::abs(found.value - field.value);
      if (!are_reals(field, found) || !std::isfinite(deviation) || deviation <= last_digit_of(field, found))
        return;
      const double scale = std::max(std::abs(field.value), scales.columns.at(column) / 10);
      const bool mild = deviation <= tolerance_.noise_ceiling * scale;
      const bool residue = !mild && std::max(std::abs(field.value), std::abs(found.value)) <= tiny;
      if (residue)
        residue_noise_ = std::max(residue_noise_, noise_factor * deviation);
      if (residue || mild) {
        Noise& noise = noise_.try_emplace(column, Noise{line, index}).first->second;
        noise.within = std::max(noise.within, noise_factor * deviation);
      }
    });
    residue_size_ = tiny;
  }

  [[nodiscard]] std::vector<Allowance> allowances() const override {
    std::vector<Allowance> list;
    for (const Line& line : lines_->matched)
      list.push_back({Cause::Pattern, place(line), excerpt(line.text)});
    for (const auto& [line, fields] : ignored_) {
      std::set<std::size_t> marked;
      for (const auto& field : fields)
        marked.insert(field.first);
      list.push_back(
          {fields.begin()->second, place(expected()[line]), excerpt(expected()[line].text, marked)});
    }
    for (const auto& [column, noise] : noise_) {
      const Line& line = expected()[noise.line];
      if (noise.within > tolerance_.rtol * std::abs(split_fields(line.text)[noise.index].value))
        list.push_back({Cause::Rounding, place(line) + " and lines like it",
                        excerpt(line.text, {noise.index}), noise.within});
    }
    return list;
  }

private:
  struct Noise {
    std::size_t line = 0; ///< With `index`, the first field that showed it.
    std::size_t index = 0;
    double within = 0;
  };

  [[nodiscard]] const std::vector<Line>& expected() const { return lines_->kept; }
  [[nodiscard]] std::vector<Line> read(const std::string& text) const {
    return read_lines(text, tolerance_.ignore).kept;
  }
  [[nodiscard]] std::string place(const Line& line) const {
    return fmt::format("{}, line {}", name_, line.number);
  }

  [[nodiscard]] bool is_ignored(std::size_t line, std::size_t index) const {
    const auto fields = ignored_.find(line);
    return fields != ignored_.end() && fields->second.contains(index);
  }

  [[nodiscard]] double noise_of(const std::string& column, const Field& field) const {
    const auto noise = noise_.find(column);
    // One residue may agree between two builds by chance, so it borrows the noise of the others.
    return std::max(noise == noise_.end() ? 0 : noise->second.within,
                    std::abs(field.value) <= residue_size_ ? residue_noise_ : 0);
  }

  [[nodiscard]] bool agrees(const Field& field, const Field& found, const Field* truth, double noise) const {
    if (are_stamps(field, found))
      return is_recent_date(found.text) && is_recent_date(field.text);
    if (truth != nullptr && truth->text == found.text)
      return true;
    if (!are_reals(field, found))
      return false;
    const double slack = std::max(noise, last_digit_of(field, found));
    return tolerance_.allows(field.value, found.value, slack) ||
           (truth != nullptr && truth->is_number() &&
            tolerance_.allows(truth->value, found.value,
                              std::max(slack, std::abs(field.value - truth->value))));
  }

  /// The first field that disagrees, which may be one past the end. Sets `varies` if any differs at all.
  [[nodiscard]] std::optional<std::size_t> disagreement(std::size_t line, const Fields& fields,
                                                        const Fields& found, const Fields& truths,
                                                        bool& varies) const {
    const std::vector<std::string> columns = columns_of(fields);
    const std::size_t shared = std::min(fields.size(), found.size());
    for (std::size_t index = 0; index < shared; ++index) {
      if (fields[index].text == found[index].text)
        continue;
      varies = true;
      const Field* truth = truths.size() == fields.size() ? &truths[index] : nullptr;
      if (!is_ignored(line, index) &&
          !agrees(fields[index], found[index], truth, noise_of(columns[index], fields[index])))
        return index;
    }
    return fields.size() == found.size() ? std::nullopt : std::optional(shared);
  }

  [[nodiscard]] Difference compare_lines(const std::vector<Line>& lines, const std::vector<Line>& found,
                                         const std::vector<Line>& truths) const {
    // Padding may shift, but only if some field has a reason to change its width.
    bool varies = !ignored_.empty() || !lines_->matched.empty();
    const Line* respaced = nullptr;
    for (std::size_t line = 0; line < std::min(lines.size(), found.size()); ++line) {
      if (lines[line].text == found[line].text || excused_.contains(line))
        continue;
      const Fields accurate = truths.size() == lines.size() ? split_fields(truths[line].text) : Fields();
      if (const auto index = disagreement(line, split_fields(lines[line].text),
                                          split_fields(found[line].text), accurate, varies))
        return fmt::format(R"({}: "{}" became "{}")", place(lines[line]), excerpt(lines[line].text, {*index}),
                           excerpt(found[line].text, {*index}));
      respaced = &lines[line];
    }
    if (lines.size() != found.size())
      return fmt::format("{} has {} lines instead of {}", name_, found.size(), lines.size());
    if (respaced != nullptr && !varies)
      return place(*respaced) + " is spaced differently";
    return std::nullopt;
  }

  void learn_clock_line(std::size_t line, const Fields& scripted, const Fields& shifted) {
    const Fields fields = split_fields(expected()[line].text);
    const bool aligned = scripted.size() == fields.size() && shifted.size() == fields.size();
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (aligned && fields[index].text == scripted[index].text && fields[index].text == shifted[index].text)
        continue;
      if (aligned && tells_time(fields[index], scripted[index], shifted[index])) {
        ignored_[line].emplace(index, Cause::Clock);
      } else if (expected()[line].matched) {
        // The user's pattern named this line without covering all that changes in it.
        excuse(line, fields.size(), Cause::Pattern);
        return;
      }
    }
  }

  void excuse(std::size_t line, std::size_t field_count, Cause cause) {
    excused_.insert(line);
    for (std::size_t index = 0; index < field_count; ++index)
      ignored_[line][index] = cause;
  }

  /// Visits each checked field that differs, in lines that have the original's number of fields.
  template <typename Visit>
  void for_each_change(const std::string& text, const Visit& visit) {
    const std::vector<Line> lines = read(text);
    for (std::size_t line = 0; lines.size() == expected().size() && line < lines.size(); ++line) {
      if (lines[line].text == expected()[line].text)
        continue;
      const Fields fields = split_fields(expected()[line].text);
      const Fields found = split_fields(lines[line].text);
      const std::vector<std::string> columns = columns_of(fields);
      for (std::size_t index = 0; fields.size() == found.size() && index < fields.size(); ++index)
        if (fields[index].text != found[index].text && !is_ignored(line, index))
          visit(Change{line, index, fields[index], found[index], columns[index]});
    }
  }

  [[nodiscard]] Scales measure_scales() const {
    Scales scales;
    for (std::size_t line = 0; line < expected().size(); ++line) {
      const Fields fields = split_fields(expected()[line].text);
      const std::vector<std::string> columns = columns_of(fields);
      for (std::size_t index = 0; index < fields.size(); ++index) {
        const Field& field = fields[index];
        const bool counts =
            field.kind == FieldKind::Real && std::isfinite(field.value) && !is_ignored(line, index);
        double& scale = scales.columns[columns[index]];
        scale = std::max(scale, counts ? std::abs(field.value) : 0);
        scales.overall = std::max(scales.overall, scale);
      }
    }
    return scales;
  }

  std::string name_;
  Tolerance tolerance_;
  std::shared_ptr<const Lines> lines_;
  std::map<std::size_t, std::map<std::size_t, Cause>> ignored_; ///< By line, then field.
  std::set<std::size_t> excused_;                               ///< Lines that may hold anything.
  std::map<std::string, Noise> noise_;                          ///< By column.
  double residue_size_ = 0;
  double residue_noise_ = 0;
};

} // namespace

std::unique_ptr<Expectation> expect_text(std::string name, const std::string& text,
                                         const Tolerance& tolerance) {
  return std::make_unique<ExpectedText>(std::move(name), text, tolerance);
}

} // namespace acclimate::trial
