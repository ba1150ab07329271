#include "analysis/proof.h"

#include "analysis/reductions.h"

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::analysis {

bool Proof::is_copied(AtomId base) const {
  return copied_bases_.contains(base) ||
         (terms_[base].is(AtomKind::Address) && copied_.contains(terms_[base].variable));
}

void Proof::make_private(VariableId variable, bool used_after) {
  copied_.insert(variable);
  if (variable != shape_.index || used_after)
    finding_.privates.push_back({context_.program.variables[variable].name, used_after});
  if (!used_after)
    return;
  // OpenMP leaves the variable undefined after a loop that runs no iteration.
  if (!conditions_.require_reached({iterations_.counter}))
    throw Refusal(
        Verdict::Unknown,
        fmt::format(
            "{} is used after the loop on {}, which may run no iteration; keep its bounds in local variables",
            subject_.name(variable), subject_.where(subject_.loop)));
  const Atom& counter = terms_[iterations_.counter];
  finding_.guard.needs_original =
      finding_.guard.needs_original || !(counter.operands[1] - counter.operands[0]).constant();
}

/// Makes sure that these inner loops run in every iteration, so that what they assign is assigned.
bool Proof::require_running(const std::set<AtomId>& counters) {
  const std::vector<AtomId> before = conditions_.all();
  const bool run = std::ranges::all_of(counters, [&](AtomId original) {
    const std::optional<AtomId> counter = iterations_.inner_counters.at(original).atom();
    return counter && terms_[*counter].is(AtomKind::Counter) && conditions_.require_reached({*counter});
  });
  if (!run)
    conditions_.restore(before);
  finding_.guard.needs_original = finding_.guard.needs_original || (run && !counters.empty());
  return run;
}

void Proof::check_scalars(Liveness& liveness) {
  for (const auto& [variable, use] : effects_.scalars)
    if (use.write != nullptr && !effects_.declared.contains(variable))
      check_scalar(liveness, variable, use);
}

void Proof::check_scalar(Liveness& liveness, VariableId variable, const ScalarUse& use) {
  const std::string name = subject_.name(variable);
  const auto indirect = std::ranges::find_if(iterations_.sections, [&](const Section& section) {
    return terms_[section.base].is(AtomKind::Address) && terms_[section.base].variable == variable &&
           !section.access->by_name;
  });
  if (indirect != iterations_.sections.end()) {
    if (variable != shape_.index)
      return; // It is judged as memory.
    if (effects_.named_elsewhere.contains(variable))
      throw Refusal(Verdict::Unknown, fmt::format("the index is also used as {}; pass it as an argument",
                                                  subject_.cite(*indirect->access)));
  }
  const Node* early_read =
      use.early_read != nullptr || require_running(use.needed_loops) ? use.early_read : use.late_read;
  const std::optional<std::string> operation = early_read != nullptr && variable != shape_.index
                                                   ? reduction_of(context_, subject_.loop[3], variable)
                                                   : std::nullopt;
  if (early_read != nullptr && !operation)
    throw Refusal(Verdict::Serial,
                  fmt::format("{} reads {} as an earlier iteration left it ({}); compute it from the index, "
                              "or use it only as a sum, "
                              "product, minimum or maximum",
                              subject_.where(*early_read), name, subject_.where(*use.write)));
  if (!spelling_.can_name(variable) || context_.program.variables[variable].is_member)
    throw Refusal(Verdict::Serial, fmt::format("all iterations share {} ({}); make it a plain local variable",
                                               name, subject_.where(*use.write)));
  if (operation) {
    const Variable& accumulator = context_.program.variables[variable];
    const Type& type = context_.program.types[accumulator.type];
    finding_.reductions.push_back(
        {accumulator.name, *operation, type.kind == TypeKind::Real ? static_cast<int>(type.size) : 0});
    copied_.insert(variable);
    return;
  }
  const bool used_after = liveness.is_read_after(subject_.function_id, subject_.loop, variable,
                                                 use.needed_loops.empty() && effects_.obstacles.empty());
  const auto set = effects_.always_set.find(variable);
  if (used_after && (set == effects_.always_set.end() || !require_running(set->second)))
    throw Refusal(Verdict::Serial, fmt::format("only some iterations set {} ({}), and the last such value "
                                               "may be used after the loop; declare it "
                                               "inside the loop, or set it in every iteration",
                                               name, subject_.where(*use.write)));
  make_private(variable, used_after);
}

} // namespace acclimate::analysis
