#include "analysis/restructure.h"

#include "analysis/arrangement.h"
#include "analysis/fusion.h"
#include "analysis/limits.h"

#include <algorithm>
#include <memory>
#include <optional>

namespace acclimate::analysis {
namespace {

bool has_independent_loop(const Part& part) {
  return std::ranges::find(part.independent, true) != part.independent.end();
}

bool keeps_order(const Stage& stage, const Part& part, const NestSource& source) {
  return std::ranges::equal(stage.loops, part.loops, {}, &NestLoop::index,
                            [&](std::size_t at) { return source.loops[at].text.index; });
}

/// Empty if the nest is best as it is. With `finest`, each statement gets loops of its own.
std::vector<Schedule> rearranged(const Subject& subject, const NestSource& source, bool is_safe, bool finest,
                                 bool symbolic, Liveness& liveness) {
  Reordering reordering(subject, {source.loops.front()}, symbolic);
  Distribution distribution(subject, source, reordering);
  std::vector<Part> parts = distribution.split(finest);
  const bool may_free_threads = !is_safe && parts.size() > 1;
  if (!may_free_threads && std::ranges::none_of(parts, [&](const Part& part) {
        return Arrangement(subject, source, part).may_improve();
      }))
    return {};
  distribution.prove_order(parts);

  Schedule plain{.name = "distribute"};
  Schedule tiled{.name = "tile"};
  for (Part& part : parts) {
    distribution.prove_independence(part);
    const Arrangement arrangement(subject, source, part);
    plain.stages.push_back(arrangement.arrange(false, distribution, reordering));
    tiled.stages.push_back(arrangement.arrange(true, distribution, reordering));
    if (!keeps_order(plain.stages.back(), part, source))
      plain.name = "interchange";
  }
  // Where the deepest statements stay in order, an inner loop is the better root.
  const std::size_t depth =
      std::ranges::max(parts, {}, [](const Part& part) { return part.loops.size(); }).loops.size();
  if (std::ranges::none_of(
          parts, [&](const Part& part) { return part.loops.size() == depth && has_independent_loop(part); }))
    return {};
  std::vector<Schedule> schedules;
  if (tiled.stages != plain.stages)
    schedules.push_back(std::move(tiled));
  if (plain.name == "interchange" || (may_free_threads && std::ranges::any_of(plain.stages, can_use_threads)))
    schedules.push_back(std::move(plain));
  if (!schedules.empty()) {
    const Guard guard = reordering.guard(liveness);
    for (Schedule& schedule : schedules)
      schedule.guard = guard;
  }
  return schedules;
}

std::vector<Schedule> schedules_of(const Subject& subject, const LoopFinding& finding, Liveness& liveness) {
  const Program& program = subject.context.program;
  if (finding.safe() && program.loops[subject.loop.id].innermost)
    return {};
  const std::optional<NestSource> source = read_nest(program, subject.function().unit, subject.loop);
  if (!source || source->loops.size() + source->leaves.size() < 3)
    return {};
  const auto attempt = [&](bool finest) {
    return for_any_constants([&](bool symbolic) {
      return rearranged(subject, *source, finding.safe(), finest, symbolic, liveness);
    });
  };
  std::vector<Schedule> schedules = attempt(false);
  const bool shares_loops =
      std::ranges::adjacent_find(source->leaves, {}, &Leaf::loops) != source->leaves.end();
  return schedules.empty() && !finding.safe() && shares_loops ? attempt(true) : schedules;
}

/// For a nest whose own verdict gave it none.
std::optional<Footprint> footprint_of(const Subject& subject) {
  try {
    const std::optional<SourceLoop> root =
        read_movable_loop(subject.context.program, subject.function().unit, subject.loop);
    return Reordering(subject, {root.value()}, false).footprint();
  } catch (const CannotRestructure&) {
    return std::nullopt;
  } catch (const PastLimit&) {
    return std::nullopt;
  }
}

class NestFinder {
public:
  NestFinder(Context& context, Findings& findings)
      : context_(context), findings_(findings),
        liveness_(context, [](FunctionId, const Node&, VariableId) { return false; }) {}

  /// One edit serves every copy of a loop, so only what they all agree on is kept.
  std::map<LoopId, Nest> nests;

  /// The loops within a nest that can be rearranged are not tried on their own.
  void visit(FunctionId function, const Node& node, bool may_try) {
    if (node.is_loop() && node.id != no_id) {
      const Subject subject{context_, function, node};
      Nest nest;
      if (may_try && node.is(NodeKind::For)) {
        nest.schedules = schedules_of(subject, findings_[node.id], liveness_);
        may_try = nest.schedules.empty();
        if (std::optional<Schedule> fused = may_try ? fuse(subject, findings_, liveness_) : std::nullopt)
          nest.schedules.push_back(std::move(*fused));
      }
      const auto [known, added] = nests.try_emplace(node.id, nest);
      if (known->second != nest)
        known->second = {};
      else if (added && !nest.schedules.empty() && !findings_[node.id].safe() &&
               !findings_[node.id].footprint)
        findings_[node.id].footprint = footprint_of(subject);
    }
    for (const Node& child : node.children)
      visit(function, child, may_try);
  }

private:
  Context& context_;
  Findings& findings_;
  Liveness liveness_;
};

} // namespace

void add_nests(Context& context, Findings& findings) {
  NestFinder finder(context, findings);
  for (FunctionId id = 0; id < std::ssize(context.program.functions); ++id) {
    const Function& function = context.program.functions[id];
    finder.visit(id, function.body, function.unproven_because.empty() && !function.needs_clang);
  }
  for (auto& [id, nest] : finder.nests)
    if (!nest.schedules.empty())
      findings[id].nest = std::make_shared<const Nest>(std::move(nest));
}

} // namespace acclimate::analysis
