#include "analysis/fusion.h"

#include "analysis/reordering.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

namespace acclimate::analysis {
namespace {

constexpr std::size_t most_fused = 4;
/// By how many iterations the ranges of fused loops may differ at each end.
constexpr std::int64_t widest_fringe = 4;
constexpr std::int64_t shortest_fused = 16;

/// The subject and the loops after it that count up with the same index.
std::vector<SourceLoop> like_siblings(const Subject& subject, const Findings& findings) {
  const Program& program = subject.context.program;
  const Node* block = subject.context.survey.parent(subject.loop);
  std::vector<SourceLoop> loops;
  if (block == nullptr || !block->is(NodeKind::Block))
    return loops;
  for (const Node& node : std::span(block->children).subspan(&subject.loop - block->children.data())) {
    if (!node.is_loop() || node.id == no_id || !findings[node.id].safe() ||
        !findings[node.id].reductions.empty() ||
        findings[node.id].trip_count.value_or(shortest_fused) < shortest_fused || loops.size() == most_fused)
      break;
    const std::optional<SourceLoop> loop = read_movable_loop(program, subject.function().unit, node);
    if (!loop || loop->text.first.empty())
      break;
    if (!loops.empty()) {
      const SourceRange& before = program.loops[loops.back().node->id].range;
      const SourceRange& own = program.loops[node.id].range;
      if (loop->text.index != loops.back().text.index ||
          loop->text.declaration != loops.back().text.declaration || own.file != before.file ||
          own.begin < before.end || !is_filler(program.text_of({own.file, before.end, own.begin}), ""))
        break;
    }
    loops.push_back(*loop);
  }
  return loops;
}

class Fusion {
public:
  Fusion(const Subject& subject, const std::vector<SourceLoop>& loops, bool symbolic)
      : subject_(subject), program_(subject.context.program), terms_(subject.context.terms), loops_(loops),
        reordering_(subject, loops, symbolic) {}

  Schedule prove(Liveness& liveness) {
    check_scalars();
    check_sharing();
    const std::size_t lowest = outermost_end(0);
    const std::size_t highest = outermost_end(1);
    Atom joined = counter(0);
    joined.operands = {counter(lowest).operands[0], counter(highest).operands[1], 1, 0};
    const Polynomial index = terms_.make(joined);
    NestLoop loop = loops_.front().text;
    loop.first = loops_[lowest].text.first;
    loop.limit = loops_[highest].text.limit;
    loop.independent = true;
    if (lowest != 0 || highest != 0)
      loop.header = fmt::format("for ({0}{1} = {2}; {1} < {3}; {1}++)", loop.declaration, loop.index,
                                loop.first, loop.limit);

    Schedule schedule{.name = "fuse", .stages = {{.loops = {loop}, .in_lanes = suits_lanes()}}};
    std::vector<Section> sections;
    for (std::size_t at = 0; at < loops_.size(); ++at) {
      std::vector<std::string> tests;
      std::ranges::copy(within_joined(at, index, tests), std::back_inserter(sections));
      schedule.stages.front().statements.push_back(body_text(at, tests));
      if (at > 0)
        schedule.fused.push_back(loops_[at].node->id);
    }
    insist(reordering_.is_independent(sections, index.atom().value()));
    for (const VariableId variable : reordering_.assigned)
      if (!reordering_.declared.contains(variable) && variable != loops_.front().shape.index)
        schedule.stages.front().temporaries.push_back(program_.variables[variable].name);
    schedule.guard = reordering_.guard(liveness);
    return schedule;
  }

private:
  [[nodiscard]] const Atom& counter(std::size_t at) const {
    return terms_[reordering_.iterations[at].counter];
  }

  /// Whichever loop assigns a scalar, no iteration may read it before setting it.
  void check_scalars() const {
    for (std::size_t at = 0; at < loops_.size(); ++at)
      for (const auto& [variable, use] : reordering_.effects(at).scalars)
        insist(!reordering_.assigned.contains(variable) || reordering_.declared.contains(variable) ||
               (use.early_read == nullptr && use.late_read == nullptr));
  }

  /// Fusion pays by using data while it is still in the cache.
  void check_sharing() const {
    std::set<AtomId> earlier;
    for (const Iterations& iterations : reordering_.iterations) {
      std::set<AtomId> arrays;
      for (const Section& section : iterations.sections)
        if (std::ranges::binary_search(section.offset.atoms(), iterations.counter))
          arrays.insert(section.base);
      insist(earlier.empty() ? !arrays.empty() : std::ranges::any_of(arrays, [&](AtomId base) {
        return earlier.contains(base);
      }));
      earlier.merge(arrays);
    }
  }

  /// The loop that starts first (`end` 0) or ends last (1).
  [[nodiscard]] std::size_t outermost_end(std::size_t end) const {
    std::size_t best = 0;
    for (std::size_t at = 0; at < loops_.size(); ++at) {
      const std::optional<std::int64_t> gap =
          (counter(at).operands[end] - counter(best).operands[end]).constant();
      insist(gap && std::abs(*gap) <= widest_fringe && !terms_.varies(counter(at).operands[end]));
      if (end == 0 ? *gap < 0 : *gap > 0)
        best = at;
    }
    return best;
  }

  /// One loop's sections in terms of the joined index, with the tests that hold it to the loop's own range.
  std::vector<Section> within_joined(std::size_t at, const Polynomial& index,
                                     std::vector<std::string>& tests) {
    Iterations iterations = reordering_.iterations[at];
    const NestLoop& text = loops_[at].text;
    const Atom& joined = terms_[index.atom().value()];
    reordering_.require_running({iterations.counter});
    Path fringes;
    if (counter(at).operands[0] != joined.operands[0]) {
      fringes.push_back(terms_.make(AtomKind::AtLeastZero, {index - counter(at).operands[0]}).atom().value());
      tests.push_back(fmt::format("{} >= {}", text.index,
                                  as_operand(program_.units[subject_.function().unit], text.first)));
    }
    if (counter(at).operands[1] != joined.operands[1]) {
      fringes.push_back(terms_.make(AtomKind::AtLeastZero, {counter(at).operands[1] - index}).atom().value());
      tests.push_back(fmt::format("{} < {}", text.index, text.limit));
    }
    if (!fringes.empty())
      reordering_.require_modest_range(iterations.counter);
    Substitution join(terms_);
    join.set(iterations.counter, index);
    iterations.rewrite(terms_, join);
    for (Section& section : iterations.sections)
      section.path.insert(section.path.end(), fringes.begin(), fringes.end());
    return std::move(iterations.sections);
  }

  [[nodiscard]] std::string body_text(std::size_t at, const std::vector<std::string>& tests) const {
    std::string body = spliced(program_, program_.loops[loops_[at].node->id].body);
    if (tests.empty())
      return body;
    const std::string head = fmt::format("if ({}) ", fmt::join(tests, " && "));
    if (body.starts_with('{'))
      return head + body;
    std::string indented = "\n" + body;
    for (std::size_t end = 0; (end = indented.find('\n', end)) != std::string::npos; ++end)
      indented.insert(end + 1, "  ");
    return head + "{" + indented + "\n}";
  }

  [[nodiscard]] bool suits_lanes() const {
    return !reordering_.has_own_memory && std::ranges::none_of(loops_, [](const SourceLoop& loop) {
      return any_node((*loop.node)[3],
                      [](const Node& node) { return node.is_loop() || node.is(NodeKind::Call); });
    });
  }

  const Subject& subject_;
  const Program& program_;
  Terms& terms_;
  const std::vector<SourceLoop>& loops_;
  Reordering reordering_;
};

} // namespace

std::optional<Schedule> fuse(const Subject& subject, const Findings& findings, Liveness& liveness) {
  const std::vector<SourceLoop> siblings = like_siblings(subject, findings);
  std::optional<Schedule> longest;
  for (std::size_t count = 2; count <= siblings.size(); ++count) {
    const std::vector<SourceLoop> loops(siblings.begin(),
                                        siblings.begin() + static_cast<std::ptrdiff_t>(count));
    std::vector<Schedule> proven = for_any_constants(
        [&](bool symbolic) { return std::vector{Fusion(subject, loops, symbolic).prove(liveness)}; });
    if (proven.empty())
      break;
    longest = std::move(proven.front());
  }
  return longest;
}

} // namespace acclimate::analysis
