#include "analysis/formula.h"

#include <algorithm>
#include <bit>
#include <span>

#include <fmt/format.h>

namespace acclimate::analysis {
namespace {

/// isl's work doubles with each split into cases, so a formula gets only this many.
constexpr int most_splits = 8;
/// An entry value that is more intricate than this is a parameter in its own right.
constexpr std::size_t largest_defined = 4;

int splits_in(const Terms& terms, AtomId condition) {
  const Atom& atom = terms[condition];
  if (!atom.is(AtomKind::And) && !atom.is(AtomKind::Or))
    return static_cast<int>(atom.is(AtomKind::NonZero));
  return 1 + splits_in(terms, *atom.operands[0].atom()) + splits_in(terms, *atom.operands[1].atom());
}

} // namespace

bool Formula::can_split(int splits) {
  if (splits_ + splits > most_splits)
    return false;
  splits_ += splits;
  return true;
}

void Formula::add_at_least_zero(const Polynomial& value) {
  constraints_.push_back(this->value(value) + " >= 0");
}

void Formula::add_zero(const Polynomial& value) {
  constraints_.push_back(this->value(value) + " = 0");
}

void Formula::add_condition(const Polynomial& condition) {
  const std::optional<AtomId> id = condition.atom();
  if (!id) {
    constraints_.push_back(value(condition) + " > 0");
  } else if (terms_[*id].is(AtomKind::And)) {
    add_condition(terms_[*id].operands[0]);
    add_condition(terms_[*id].operands[1]);
  } else if (can_split(splits_in(terms_, *id))) {
    constraints_.push_back(this->condition(*id));
  } else {
    ++free_;
  }
}

void Formula::add_path(const Path& path) {
  for (const AtomId step : path)
    if (terms_[step].is(AtomKind::Counter))
      name({step});
    else
      add_condition(Polynomial::of(step));
}

bool Formula::add_none(const std::function<void()>& describe) {
  const auto names = names_;
  const auto free_names = free_names_;
  const std::size_t variables = variables_.size();
  const std::size_t constraints = constraints_.size();
  const std::size_t free = free_;
  const int splits = splits_;
  describe();
  splits_ = splits;
  const bool exact = free_ == free;
  const std::string inner =
      fmt::format("{}", fmt::join(std::span(constraints_).subspan(constraints), " and "));
  const std::string own = fmt::format("{}", fmt::join(std::span(variables_).subspan(variables), ", "));
  names_ = names;
  free_names_ = free_names;
  variables_.resize(variables);
  constraints_.resize(constraints);
  free_ = free;
  if (exact)
    constraints_.push_back(own.empty() ? fmt::format("not ({})", inner)
                                       : fmt::format("not (exists ({}: {}))", own, inner));
  return exact;
}

std::string Formula::text() const {
  std::vector<std::string> parameters;
  for (std::size_t at = 0; at < parameters_.size(); ++at)
    parameters.push_back(fmt::format("p{}", at));
  return fmt::format("[{}] -> {{ [{}] : {} }}", fmt::join(parameters, ", "), fmt::join(variables_, ", "),
                     constraints_.empty() ? "0 = 0" : fmt::format("{}", fmt::join(constraints_, " and ")));
}

std::string Formula::value(const Polynomial& value) {
  std::string text = std::to_string(value.constant_part());
  for (const auto& [monomial, coefficient] : value.terms())
    if (!monomial.empty())
      text += fmt::format(" {} {}*{}", coefficient < 0 ? '-' : '+', std::abs(coefficient), name(monomial));
  return text;
}

std::string Formula::condition(AtomId id) {
  const Atom& atom = terms_[id];
  if (atom.is(AtomKind::And) || atom.is(AtomKind::Or)) {
    const std::string left = condition(*atom.operands[0].atom());
    return fmt::format("({} {} {})", left, atom.is(AtomKind::And) ? "and" : "or",
                       condition(*atom.operands[1].atom()));
  }
  const std::string tested = value(atom.operands[0]);
  if (atom.is(AtomKind::NonZero))
    return fmt::format("({0} < 0 or {0} > 0)", tested);
  return tested + (atom.is(AtomKind::IsZero) ? " = 0" : " >= 0");
}

std::string Formula::new_variable() {
  return variables_.emplace_back(fmt::format("v{}", variables_.size()));
}

std::string Formula::name(const Monomial& monomial) {
  if (const auto known = names_.find(monomial); known != names_.end()) {
    free_ += free_names_.count(known->second);
    return known->second;
  }
  const std::size_t free = free_;
  std::string defined = monomial.size() == 1 ? define(monomial.front()) : "";
  if (defined.empty())
    defined = leave_free(monomial);
  if (free_ > free && !terms_[monomial.front()].is(AtomKind::Counter))
    free_names_.insert(defined);
  return names_[monomial] = defined;
}

std::string Formula::leave_free(const Monomial& monomial) {
  const Polynomial product = Polynomial::of(monomial, 1);
  if (!terms_.varies(product)) {
    const auto at = std::ranges::find(parameters_, monomial) - parameters_.begin();
    if (at == std::ssize(parameters_))
      parameters_.push_back(monomial);
    return fmt::format("p{}", at);
  }
  ++free_;
  const std::string variable = new_variable();
  free_names_.insert(variable);
  constexpr std::int64_t widest_useful = 1 << 16;
  if (const Interval range = terms_.interval(product); range.high - range.low <= widest_useful)
    constraints_.push_back(fmt::format("{} <= {} <= {}", static_cast<std::int64_t>(range.low), variable,
                                       static_cast<std::int64_t>(range.high)));
  return variable;
}

std::string Formula::quotient(const Polynomial& dividend, std::int64_t divisor, bool floors) {
  const std::string whole = value(dividend);
  const std::string result = new_variable();
  const std::string rest = fmt::format("{} - {}*{}", whole, divisor, result);
  if (floors || terms_.interval(dividend).low >= 0)
    constraints_.push_back(fmt::format("0 <= {} < {}", rest, divisor));
  else
    constraints_.push_back(fmt::format("(({0} >= 0 and 0 <= {1} < {2}) or ({0} < 0 and -{2} < {1} <= 0))",
                                       whole, rest, divisor));
  return result;
}

/// Being below a minimum is being below each of its operands, which needs no split.
void Formula::add_bound(const std::string& index, const Polynomial& bound, bool upper) {
  const std::optional<AtomId> id = (bound - bound.constant_part()).atom();
  if (id && terms_[*id].is(upper ? AtomKind::Min : AtomKind::Max)) {
    for (const Polynomial& operand : terms_[*id].operands)
      add_bound(index, operand + bound.constant_part(), upper);
  } else {
    constraints_.push_back(fmt::format("{} {} {}", index, upper ? "<=" : ">=", value(bound)));
  }
}

std::string Formula::define_counter(AtomId id) {
  const Atom& counter = terms_[id];
  const std::string index = new_variable();
  add_bound(index, counter.operands[0], counter.value < 0);
  add_bound(index, counter.operands[1], counter.value > 0);
  const std::optional<std::int64_t> step = counter.operands[2].constant();
  // A step that is not a number is left out, and an unsigned index that starts past 2^63 never runs.
  if (!step || (terms_.is_unsigned_word(counter.type) &&
                terms_.interval(counter.operands[counter.value > 0 ? 0 : 1]).low < 0))
    ++free_;
  if (step && std::abs(*step) > 1)
    {
    const std::string first = value(counter.operands[0]);
    constraints_.push_back(fmt::format("{} = {} + {}*{}", index, first, std::abs(*step), new_variable()));
  }
  return index;
}

/// A new variable that equals the atom; empty if that is not linear.
std::string Formula::define(AtomId id) {
  const Atom& atom = terms_[id];
  const std::vector<Polynomial>& operands = atom.operands;
  const auto equal_to = [&](const std::string& expression) {
    const std::string variable = new_variable();
    constraints_.push_back(fmt::format("{} = {}", variable, expression));
    return variable;
  };
  const auto either = [&](const std::string& test, const Polynomial& taken, const Polynomial& otherwise) {
    const std::string first = value(taken);
    const std::string second = value(otherwise);
    const std::string variable = new_variable();
    constraints_.push_back(
        fmt::format("((({0}) and {1} = {2}) or ((not ({0})) and {1} = {3}))", test, variable, first, second));
    return variable;
  };
  const auto remainder = [&](std::int64_t divisor, bool floors) {
    const std::string whole = quotient(operands[0], divisor, floors);
    return equal_to(fmt::format("{} - {}*{}", value(operands[0]), divisor, whole));
  };
  if (atom.is(AtomKind::Counter))
    return define_counter(id);
  int splits = static_cast<int>(atom.is(AtomKind::Min) || atom.is(AtomKind::Max));
  if (atom.is_condition() || atom.is(AtomKind::Select))
    splits = 1 + splits_in(terms_, atom.is_condition() ? id : *operands[0].atom());
  if (atom.is(AtomKind::Divide) || atom.is(AtomKind::Remainder))
    splits = static_cast<int>(terms_.interval(operands[0]).low < 0);
  if ((!atom.varies && atom.size > largest_defined) || !can_split(splits))
    return "";
  if (atom.is_condition())
    return either(condition(id), 1, 0);
  if (atom.is(AtomKind::Select))
    return either(condition(*operands[0].atom()), operands[1], operands[2]);
  if (atom.is(AtomKind::Min) || atom.is(AtomKind::Max))
    return either(value(operands[0] - operands[1]) + (atom.is(AtomKind::Min) ? " <= 0" : " >= 0"),
                  operands[0], operands[1]);

  constexpr std::int64_t widest_shift = 31;
  const std::int64_t right = operands.size() == 2 ? operands[1].constant().value_or(0) : 0;
  if (right <= 0 || right > (std::int64_t{1} << widest_shift))
    return "";
  if (atom.is(AtomKind::Divide))
    return quotient(operands[0], right, false);
  if (atom.is(AtomKind::Remainder))
    return remainder(right, false);
  if (atom.text == ">>" && right <= widest_shift)
    return quotient(operands[0], std::int64_t{1} << right, true);
  return atom.text == "&" && std::has_single_bit(static_cast<std::uint64_t>(right) + 1)
             ? remainder(right + 1, true)
             : "";
}

} // namespace acclimate::analysis
