#include "analysis/coverage.h"

#include "analysis/executor.h"
#include "analysis/subscripts.h"

#include <algorithm>
#include <numeric>

namespace acclimate::analysis {
namespace {

/// Leaves out each access to bytes that an earlier one is sure to have reached in the same pass.
std::vector<Section> first_touches(const std::vector<Section>& sections) {
  std::map<std::pair<Polynomial, Polynomial>, std::vector<const Path*>> reached;
  std::vector<Section> kept;
  for (const Section& section : sections) {
    std::vector<const Path*>& paths = reached[{section.offset, section.size}];
    if (std::ranges::any_of(paths, [&](const Path* path) { return starts_with(section.path, *path); }))
      continue;
    paths.push_back(&section.path);
    kept.push_back(section);
  }
  return kept;
}

/// Joins neighbours within each run of reads and each run of writes, which keeps their order.
std::vector<Section> coalesced_in_order(const std::vector<Section>& sections) {
  std::vector<Section> result;
  for (auto begin = sections.begin(); begin != sections.end();) {
    const auto end = std::find_if(begin, sections.end(),
                                  [&](const Section& next) { return next.writes() != begin->writes(); });
    std::ranges::move(coalesced({begin, end}), std::back_inserter(result));
    begin = end;
  }
  return result;
}

/// False if the sections lie in different parts of every row.
bool may_meet(const Section& read, const Section& write) {
  for (std::size_t at = 0; at < read.rows.size(); ++at)
    if (read.rows[at].constant() && write.rows[at].constant() && read.rows[at] != write.rows[at])
      return false;
  if (!read.size.constant() || !write.size.constant())
    return true;
  const std::int64_t row = std::gcd(read.offset.content(false), write.offset.content(false));
  const std::int64_t gap = read.offset.constant_part() - write.offset.constant_part();
  if (row == 0)
    return gap < write.size.constant_part() && -gap < read.size.constant_part();
  const std::int64_t into = gap - (floor_quotient(gap, row) * row);
  return into < write.size.constant_part() || into + read.size.constant_part() > row;
}

/// A write with the short loops that fill a block made part of its size, which spares the solver their
/// strides. A loop that the read is in stays, since only some of its passes are over by then.
Section as_block(const Terms& terms, Section write, const Path& of_read) {
  for (std::size_t at = write.path.size(); at-- > 1;) {
    const AtomId id = write.path[at];
    const Atom& counter = terms[id];
    if (!has_fixed_range(counter) || std::ranges::count(of_read, id) > 0 || !write.size.constant())
      continue;
    const Polynomial rest = write.offset - write.size * Polynomial::of(id);
    const auto uses = [&](const Polynomial& value) { return depends_on(terms, value, id); };
    const std::int64_t trips =
        ((counter.operands[1] - counter.operands[0]).constant_part() * counter.value) + 1;
    if (trips < 1 || uses(rest) || std::ranges::any_of(write.rows, uses) ||
        std::ranges::any_of(
            write.path, [&](AtomId step) { return step != id && uses(Polynomial::of(step)); }))
      continue;
    write.offset = rest + write.size * counter.operands[counter.value > 0 ? 0 : 1];
    write.size = write.size * trips;
    write.path.erase(write.path.begin() + static_cast<std::ptrdiff_t>(at));
    at = write.path.size();
  }
  return write;
}

class Coverer {
public:
  explicit Coverer(Dependences& dependences)
      : dependences_(dependences), terms_(dependences.terms()), conditions_(dependences.conditions()) {}

  /// `changed` are the writes that a read of the original must miss; null if there may be no such read.
  void cover(const std::vector<Section>& sections, const std::vector<Section>* changed, Coverage& coverage) {
    coverage.early_read = nullptr;
    for (const Section& read : sections) {
      if (read.writes())
        continue;
      std::vector<Section> writes;
      for (const Section& write : sections)
        if (write.writes())
          if (Section block = as_block(terms_, write, read.path); may_meet(read, block))
            writes.push_back(std::move(block));
      if (!follows_write(read, writes, changed, coverage) && !is_within_fill(read, sections)) {
        coverage.early_read = read.access;
        return;
      }
    }
  }

private:
  [[nodiscard]] Formula setting_of(const Section& read) const {
    Formula setting(terms_);
    setting.add_path(read.path);
    for (const AtomId condition : conditions_.all())
      if (!terms_[condition].is(AtomKind::Or))
        setting.add_condition(Polynomial::of(condition));
    return setting;
  }

  bool follows_write(const Section& read, const std::vector<Section>& writes,
                     const std::vector<Section>* changed, Coverage& coverage) {
    Solver& solver = dependences_.solver();
    // The byte is a counter over the read, so that the formulas below share it.
    const Polynomial byte = terms_.make({.kind = AtomKind::Counter,
                                         .value = 1,
                                         .operands = {read.offset, read.offset + read.size - 1, 1, 0}});
    const auto early = [&] {
      Formula formula = setting_of(read);
      formula.add_path({*byte.atom()});

      coverage.certain = formula.is_exact();
      for (const Section& write : writes)
        coverage.certain = exclude_covered(formula, read, write, byte) && coverage.certain;
      return formula;
    };
    const Formula uncovered = early();
    if (!solver.has_solution(uncovered))
      return true;
    if (changed != nullptr && is_never_written(uncovered, byte, *changed)) {
      coverage.reads_original = true;
      return true;
    }
    if (uncovered.parameters().empty())
      return false;
    // Loops that may not run make for guards of many cases, so they are first required to.
    const std::vector<AtomId> before = conditions_.all();
    for (const bool simply : {writes.size() > 1, false}) {
      for (const Section& write : simply ? writes : std::vector<Section>{})
        if (const std::vector<AtomId> kept = conditions_.all(); !conditions_.require_reached(write.path))
          conditions_.restore(kept);
      const Formula setting = setting_of(read);
      const Formula left = early();
      if ((!solver.has_solution(left) || conditions_.require_true(solver.excluding(left, setting))) &&
          dependences_.can_pass(setting, read.path, 3))
        return true;
      conditions_.restore(before);
      if (!simply)
        break;
    }
    return false;
  }

  bool is_never_written(const Formula& uncovered, const Polynomial& byte,
                        const std::vector<Section>& changed) {
    return std::ranges::none_of(changed, [&](const Section& write) {
      Substitution rename(terms_);
      Formula formula = uncovered;
      formula.add_path(substituted(terms_, rename, write.path).value_or(Path{}));
      formula.add_at_least_zero(byte - rename(write.offset));
      formula.add_at_least_zero(rename(write.offset + write.size) - 1 - byte);
      return dependences_.solver().has_solution(formula);
    });
  }

  /// One call such as `memset` covers subscripts that are not linear, if their bounds are known.
  bool is_within_fill(const Section& read, const std::vector<Section>& sections) {
    const std::vector<AtomId> before = conditions_.all();
    return read.rows.empty() && std::ranges::any_of(sections, [&](const Section& write) {
             if (!write.writes() || write.access > read.access || !starts_with(read.path, write.path) ||
                 write.access->type != no_id || terms_.varies(write.offset) || terms_.varies(write.size))
               return false;
             const std::optional<Polynomial> begin = conditions_.least(read.offset);
             const std::optional<Polynomial> end = conditions_.greatest(read.offset + read.size);
             if (begin && end && conditions_.require(*begin - write.offset) &&
                 conditions_.require(write.offset + write.size - *end) &&
                 dependences_.can_pass(Formula(terms_), read.path, 3))
               return true;
             conditions_.restore(before);
             return false;
           });
  }

  /// Rules out the executions of `read` whose byte the write is sure to have set in the same iteration of the
  /// judged loop: earlier in the same pass of every loop that they share, or in an earlier pass of one of
  /// them. Returns false if some were too intricate to describe.
  bool exclude_covered(Formula& formula, const Section& read, const Section& write, const Polynomial& byte) {
    const auto shared =
        static_cast<std::size_t>(std::ranges::mismatch(write.path, read.path).in1 - write.path.begin());
    bool exact = true;
    for (std::size_t split = 1; split <= shared; ++split) {
      const bool same_pass = split == shared;
      if (same_pass ? write.access > read.access : !terms_[write.path[split]].is(AtomKind::Counter))
        continue;
      Substitution rename(terms_);
      for (std::size_t at = 0; at < split; ++at)
        rename.set(write.path[at], Polynomial::of(write.path[at]));
      const std::optional<Path> rest = substituted(
          terms_, rename, {write.path.begin() + static_cast<std::ptrdiff_t>(split), write.path.end()});
      if (!rest)
        continue;
      const bool described = formula.add_none([&] {
        formula.add_path(*rest);
        if (const Polynomial pass = same_pass ? 0 : Polynomial::of(write.path[split]); !same_pass)
          formula.add_at_least_zero((pass - rename(pass)) * terms_[write.path[split]].value - 1);
        for (std::size_t at = 0; at < read.rows.size(); ++at)
          formula.add_zero(read.rows[at] - rename(write.rows[at]));
        formula.add_at_least_zero(byte - rename(write.offset));
        formula.add_at_least_zero(rename(write.offset + write.size) - 1 - byte);
      });
      exact = exact && described;
    }
    return exact;
  }

  Dependences& dependences_;
  Terms& terms_;
  Conditions& conditions_;
};

} // namespace

/// Subscript by subscript is the easier question, and the only linear one where strides are not numbers. But
/// it misses a write that fills several rows at once, and can't show that two sections never meet.
Coverage find_coverage(const Context& context, Dependences& dependences, const std::vector<Section>& sections,
                       bool may_read_original) {
  const std::vector<Section> touches = first_touches(sections);
  Coverage coverage;
  std::ranges::copy_if(touches, std::back_inserter(coverage.first_writes), &Section::writes);
  Coverer coverer(dependences);
  const std::vector<AtomId> before = dependences.conditions().all();
  if (const std::vector<Polynomial> strides = strides_of(context, dependences.terms(), touches);
      !strides.empty()) {
    std::vector<Section> split;
    split.reserve(touches.size());
    for (const Section& section : touches)
      split.push_back(split_into_rows(dependences.terms(), section, strides));
    coverer.cover(coalesced_in_order(split), nullptr, coverage);
    if (coverage.early_read == nullptr)
      return coverage;
    dependences.conditions().restore(before);
  }
  const bool found_in_rows = coverage.certain;
  std::vector<Section> changed;
  std::ranges::copy_if(sections, std::back_inserter(changed), &Section::writes);
  changed = coalesced(changed);
  coverer.cover(coalesced_in_order(touches), may_read_original ? &changed : nullptr, coverage);
  coverage.certain = coverage.certain || found_in_rows;
  if (coverage.early_read != nullptr)
    dependences.conditions().restore(before);
  return coverage;
}

} // namespace acclimate::analysis
