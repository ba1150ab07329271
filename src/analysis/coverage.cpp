#include "analysis/dependence.h"

#include "analysis/executor.h"

#include <algorithm>
#include <numeric>

namespace acclimate::analysis {
namespace {

/// False if the sections lie in different parts of every row.
bool may_meet(const Section& read, const Section& write) {
  if (!read.size.constant() || !write.size.constant())
    return true;
  const std::int64_t row = std::gcd(read.offset.content(false), write.offset.content(false));
  const std::int64_t gap = read.offset.constant_part() - write.offset.constant_part();
  if (row == 0)
    return gap < write.size.constant_part() && -gap < read.size.constant_part();
  const std::int64_t into = gap - (floor_quotient(gap, row) * row);
  return into < write.size.constant_part() || into + read.size.constant_part() > row;
}

} // namespace

const Access* Dependences::find_early_read(const std::vector<Section>& sections) {
  std::set<std::tuple<Polynomial, Polynomial, Path>> covered;
  for (const Section& read : sections) {
    if (read.writes() || !covered.emplace(read.offset, read.size, read.path).second)
      continue;
    Formula setting(terms_);
    setting.add_path(read.path);
    // The byte is a counter over the read, so that the formulas below share it.
    const Polynomial byte = terms_.make({.kind = AtomKind::Counter,
                                         .value = 1,
                                         .operands = {read.offset, read.offset + read.size - 1, 1, 0}});
    Formula early = setting;
    early.add_path({*byte.atom()});
    std::set<std::tuple<Polynomial, Polynomial, Path>> tried;
    for (const Section& write : sections)
      if (write.writes() && may_meet(read, write) &&
          tried.emplace(write.offset, write.size, write.path).second)
        exclude_covered(early, read, write, byte);
    if (!solver_.has_solution(early))
      continue;
    const std::vector<AtomId> before = conditions_.all();
    if (early.parameters().empty() || !conditions_.require_true(solver_.excluding(early, setting)) ||
        !can_pass(setting, read.path, 3)) {
      conditions_.restore(before);
      return read.access;
    }
  }
  return nullptr;
}

/// Rules out the executions of `read` whose byte the write is sure to have set in the same iteration of the
/// judged loop: earlier in the same pass of every loop that they share, or in an earlier pass of one of them.
void Dependences::exclude_covered(Formula& formula, const Section& read, const Section& write,
                                  const Polynomial& byte) {
  const auto shared =
      static_cast<std::size_t>(std::ranges::mismatch(write.path, read.path).in1 - write.path.begin());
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
    formula.add_none([&] {
      formula.add_path(*rest);
      if (const Polynomial pass = same_pass ? 0 : Polynomial::of(write.path[split]); !same_pass)
        formula.add_at_least_zero((pass - rename(pass)) * terms_[write.path[split]].value - 1);
      formula.add_at_least_zero(byte - rename(write.offset));
      formula.add_at_least_zero(rename(write.offset + write.size) - 1 - byte);
    });
  }
}

} // namespace acclimate::analysis
