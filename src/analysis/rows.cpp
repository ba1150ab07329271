#include "analysis/rows.h"

#include "analysis/subscripts.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

namespace acclimate::analysis {

std::optional<Section> through_rows(const Terms& terms, Section section) {
  while (terms[section.base].varies) {
    const Atom& row = terms[section.base];
    const std::optional<Location> slot =
        row.is(AtomKind::Read) ? terms.locate(row.operands[0]) : std::nullopt;
    if (!slot)
      return std::nullopt;
    section.rows.insert(section.rows.begin(), slot->offset);
    section.base = slot->base;
  }
  return section;
}

RowWalker::RowWalker(const Subject& subject, Conditions& conditions, Spelling spelling,
                     const std::vector<Section>& all, AtomId counter)
    : subject_(subject), terms_(subject.context.terms), conditions_(conditions),
      outside_(std::move(spelling)), all_(all), counter_(counter) {}

Spelling RowWalker::spelling_for(const Path& path) const {
  Spelling spelling = outside_;
  for (const AtomId step : path)
    if (terms_[step].is(AtomKind::Counter))
      spelling.locals.emplace(step,
                              fmt::format("acclimate_{}", static_cast<char>('i' + spelling.locals.size())));
  return spelling;
}

/// Whether the loop may be meant to write what the walk would load. The check comes too late for a load that
/// the walk itself follows.
bool RowWalker::may_be_stale(const Atom& read, AtomId base, bool is_address) const {
  const std::vector<Type>& types = subject_.context.program.types;
  const std::optional<Section> loaded = through_rows(terms_, {.base = base});
  return std::ranges::any_of(all_, [&](const Section& write) {
    if (!write.writes())
      return false;
    const std::optional<Section> written = through_rows(terms_, write);
    const TypeId type = write.access->type;
    return !loaded ||
           (written && written->base == loaded->base && written->rows.size() == loaded->rows.size()) ||
           (is_address && (terms_[base].varies || terms_[write.base].varies) && type != no_id &&
            types[type].kind == types[read.type].kind && types[type].size == types[read.type].size &&
            may_alias(subject_.context, subject_.function(), {base, read.type}, {write.base, type}));
  });
}

/// Whether the value can be worked out ahead of the loop. What it loads through another base than a write's
/// is kept apart from that write by the rest of the guard.
bool RowWalker::can_load(const Polynomial& value, bool is_address) {
  return std::ranges::all_of(value.atoms(), [&](AtomId id) {
    const Atom& atom = terms_[id];
    if (!atom.varies)
      return conditions_.prepare(Polynomial::of(id));
    if (atom.is(AtomKind::Read)) {
      const AtomId base = terms_.locate(atom.operands[0]).value_or(Location{id}).base;
      if (std::ranges::none_of(all_, [&](const Section& section) { return section.base == base; }) ||
          may_be_stale(atom, base, is_address))
        return false;
      loaded_.insert(atom.operands[0]);
    }
    return atom.is(AtomKind::Counter) || std::ranges::all_of(atom.operands, [&](const Polynomial& operand) {
             return can_load(operand, is_address || atom.is(AtomKind::Read));
           });
  });
}

/// Whether the loop follows the same row pointer wherever the first `depth` steps of the section's path hold.
bool RowWalker::is_followed_before(const Section& section, std::size_t depth, const std::string& row) {
  return std::ranges::any_of(all_, [&](const Section& other) {
    return terms_[other.base].varies && other.path.size() <= depth && starts_with(section.path, other.path) &&
           spelling_->span(other.base, 0, 0).value_or(Span{}).pointer == row;
  });
}

std::optional<std::string> RowWalker::head_of(AtomId step, bool only_tests) {
  const Atom& atom = terms_[step];
  if (atom.is(AtomKind::Counter) && !only_tests) {
    const bool loads = std::ranges::all_of(std::span(atom.operands).first(3),
                                           [&](const Polynomial& part) { return can_load(part); });
    return loads ? spelling_->loop_head(step) : std::nullopt;
  }
  const Polynomial test =
      atom.is(AtomKind::Counter)
          ? terms_.make(AtomKind::AtLeastZero, {(atom.operands[1] - atom.operands[0]) * atom.value})
          : Polynomial::of(step);
  if (!test.atom())
    return test == 0 ? "if (0)" : "";
  const std::optional<std::string> text = can_load(test) ? spelling_->condition(*test.atom()) : std::nullopt;
  return text ? std::optional("if (" + *text + ")") : std::nullopt;
}

/// From the inside out, a loop that only moves along the row becomes the row's ends. The other steps are
/// repeated.
bool RowWalker::add(const Section& section) {
  spelling_.emplace(spelling_for(section.path));
  const Polynomial base = Polynomial::of(section.base);
  const std::optional<Span> row = can_load(base, true) ? spelling_->span(section.base, 0, 0) : std::nullopt;
  if (!row || section.path.empty())
    return false;
  Walk walk{&section, {}, row->pointer, section.offset, section.offset + section.size};
  std::vector<Polynomial> inner{base};
  const auto loads = [&](const Polynomial& value) {
    return terms_.any_atom(value,
                           [&](AtomId id) { return terms_[id].varies && !terms_[id].is(AtomKind::Counter); });
  };
  for (std::size_t at = section.path.size(); at-- > 1;) {
    const AtomId step = section.path[at];
    const Atom& atom = terms_[step];
    bool folds = false;
    if (atom.is(AtomKind::Counter)) {
      const auto [rate, start] = walk.begin.divided_by(Polynomial::of(step));
      const Polynomial length = walk.end - walk.begin;
      const auto uses = [&](const Polynomial& value) { return depends_on(terms_, value, step); };
      folds = rate.constant() && !uses(start) && !uses(length) && std::ranges::none_of(inner, uses);
      if (folds) {
        const std::size_t lowest = (rate.constant() > 0) == (atom.value > 0) ? 0 : 1;
        walk.begin = start + rate * atom.operands[lowest];
        walk.end = start + rate * atom.operands[1 - lowest] + length;
      }
    } else if (inner.size() == 1 && !loads(walk.begin) && !loads(walk.end) &&
               is_followed_before(section, at, walk.row)) {
      continue;
    }
    const std::optional<std::string> head = head_of(step, folds);
    if (!head)
      return false;
    if (!head->empty())
      walk.steps.insert(walk.steps.begin(), *head);
    inner.push_back(Polynomial::of(step));
  }
  if (!can_load(walk.begin) || !can_load(walk.end))
    return false;
  walks_.push_back(std::move(walk));
  return true;
}

std::optional<RowCheck> RowWalker::finish() {
  spelling_.emplace(spelling_for({counter_}));
  RowCheck check{head_of(counter_, false).value_or("")};
  const std::optional<std::string> runs = head_of(counter_, true);
  if (check.loop.empty() || !runs)
    return std::nullopt;
  const auto is_loaded = [&](const Walk& walk) {
    return loaded_.contains(Polynomial::of(walk.section->base) + walk.section->offset);
  };
  // The points of a stencil that lie in one row are noted together.
  std::vector<Walk> joined;
  for (const Walk& walk : walks_) {
    const auto known = std::ranges::find_if(joined, [&](const Walk& other) {
      return other.row == walk.row && other.steps == walk.steps &&
             other.section->path == walk.section->path && other.section->writes() == walk.section->writes() &&
             is_loaded(other) == is_loaded(walk) && (other.begin - walk.begin).constant() &&
             (other.end - walk.end).constant();
    });
    if (known == joined.end()) {
      joined.push_back(walk);
      continue;
    }
    known->begin = known->begin - std::max<std::int64_t>(0, (known->begin - walk.begin).constant_part());
    known->end = known->end + std::max<std::int64_t>(0, (walk.end - known->end).constant_part());
  }
  for (const Walk& walk : joined) {
    const std::optional<Span> span =
        spelling_for(walk.section->path).span(walk.section->base, walk.begin, walk.end);
    if (!span)
      return std::nullopt;
    Touch touch{walk.steps, *span, walk.section->writes()};
    const auto uses = [&](const Polynomial& value) { return depends_on(terms_, value, counter_); };
    const bool differs = uses(Polynomial::of(walk.section->base)) || uses(walk.begin) || uses(walk.end) ||
                         std::ranges::any_of(std::span(walk.section->path).subspan(1),
                                             [&](AtomId step) { return uses(Polynomial::of(step)); });
    // What a walk itself loads, not even the same iteration may write.
    const bool is_common = !touch.writes && (!differs || is_loaded(walk));
    if (const std::string& outer = differs ? check.loop : *runs; is_common && !outer.empty())
      touch.steps.insert(touch.steps.begin(), outer);
    std::vector<Touch>& touches = is_common ? check.common : check.each;
    if (std::ranges::find(touches, touch) == touches.end())
      touches.push_back(std::move(touch));
  }
  return check;
}

} // namespace acclimate::analysis
