// Vectors and spans that the executed code makes itself.
#include "analysis/executor.h"

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::analysis {

bool Executor::is_own(const Polynomial& pointer) const {
  const std::optional<Location> location = terms_.locate(pointer);
  if (!location)
    return false;
  const Atom& base = terms_[location->base];
  return base.is(AtomKind::Fresh) ||
         (base.is(AtomKind::Address) && effects_.declared.contains(base.variable));
}

/// A span that never changes is a Fresh atom whose operands are its pointer and its length.
bool Executor::is_span(const Polynomial& value) const {
  const std::optional<AtomId> id = value.atom();
  return id && terms_[*id].is(AtomKind::Fresh) && !terms_[*id].operands.empty();
}

void Executor::note_span(VariableId variable, const Polynomial& initial) {
  const VariableFacts& facts = context_.survey.variables[variable];
  spans_.erase(variable);
  if (is_span(initial) && !is_tracked(program_.variables[variable].type) &&
      (program_.variables[variable].is_constant || (!facts.address_taken && !facts.reassigned)))
    spans_[variable] = initial;
}

std::optional<Polynomial> Executor::known_contents(const Atom& read) {
  const std::optional<Location> location = terms_.locate(read.operands[0]);
  if (location && is_span(Polynomial::of(location->base)))
    return terms_[location->base].operands[read.is_pointer ? 0 : 1];
  // An own vector can't have taken over shared elements: moving from a shared one is an obstacle.
  if (read.is_pointer && read.value == 1 && is_own(read.operands[0]))
    return fresh_memory(read.targets);
  return std::nullopt;
}

std::optional<Polynomial> Executor::lent_value(const Atom& read, const Effects& callee) {
  const std::optional<AtomId> id = read.operands[0].atom();
  if (!id || !terms_[*id].is(AtomKind::Address) || !callee.obstacles.empty())
    return std::nullopt;
  const Atom& lent = terms_[*id];
  const auto known = state_.values.find(lent.variable);
  if (known == state_.values.end() || program_.variables[lent.variable].type != read.type ||
      program_.variables[lent.variable].is_global())
    return std::nullopt;
  const bool changes = std::ranges::any_of(callee.accesses, [&](const Access& access) {
    return access.writes &&
           context_.origins.may_overlap(terms_[terms_.locate(access.address)->base].targets, lent.targets);
  });
  return changes ? std::nullopt : std::optional(known->second);
}

Polynomial Executor::call_container(const Node& node, LibraryRole role,
                                    const std::vector<Polynomial>& arguments) {
  const std::string& name = program_.functions[node.id].name;
  switch (role) {
  case LibraryRole::MakesSpan:
    effects_.has_own_memory = true;
    return terms_.make(
        {.kind = AtomKind::Fresh, .operands = arguments, .is_pointer = true, .targets = {Origins::outside}});
  case LibraryRole::ReadsElements:
    record({.address = arguments[0], .size = arguments[1] * arguments[2], .node = &node});
    return 0;
  case LibraryRole::ChecksIndex:
    // An exception that nothing catches ends the program, from whichever thread.
    if (context_.survey.may_catch)
      obstruct(node, "has `at` rather than `[]`, whose exception could be caught but can't leave a thread");
    return 0;
  default: break;
  }
  effects_.has_own_memory = true;
  if (role == LibraryRole::ChangesVector && !is_own(arguments[0]))
    obstruct(node, fmt::format("calls `{}` on a vector that may outlive the iteration", name));
  else if (context_.survey.replaces_allocation)
    obstruct(node, fmt::format("calls `{}`, which uses the program's own `operator new`", name));
  return anything(node);
}

} // namespace acclimate::analysis
