#include "tuning/knobs.h"

#include "trial/machine.h"

#include <algorithm>
#include <cstdlib>

namespace acclimate::tuning {
namespace {

bool has_flag(const project::Project& project, std::string_view start) {
  return std::ranges::any_of(project.commands(), [&](const CompileCommand& command) {
    return std::ranges::any_of(command.flags,
                               [&](const std::string& flag) { return flag.starts_with(start); });
  });
}

void add_thread_knobs(std::vector<Knob>& knobs) {
  knobs.push_back({.environment = {{"OMP_WAIT_POLICY", "passive"}}, .is_rescue = true});
  knobs.push_back({.environment = {{"OMP_PROC_BIND", "spread"}, {"OMP_PLACES", "cores"}}});
  // Fewer threads win where two share a core, or where memory sets the pace.
  const int cores = trial::core_quota().value_or(trial::visible_cores());
  for (int threads = cores / 2; threads >= std::max(2, cores / 4); threads /= 2)
    knobs.push_back({.environment = {{"OMP_NUM_THREADS", std::to_string(threads)}}});
  std::erase_if(knobs, [](const Knob& knob) {
    return std::ranges::any_of(knob.environment,
                               [](const auto& entry) { return std::getenv(entry.first.c_str()) != nullptr; });
  });
}

} // namespace

std::vector<Knob> knobs_for(const Session& session, const Judge& judge, const Baselines& baselines,
                            const std::vector<Gene>& genes) {
  std::vector<Knob> knobs;
  add_thread_knobs(knobs);
  const auto add_flag = [&](const std::string& flag, std::string_view unless) {
    if (!has_flag(session.project, unless))
      knobs.push_back({.flags = {flag}});
  };
  const bool is_native = !judge.base().cflags.empty();
  if (is_native && baselines.native && baselines.native->trial.cost > 0.97 * baselines.own.trial.cost)
    knobs.push_back({.own_flags = true});
  if (is_native && trial::has_wide_vectors())
    add_flag("-mprefer-vector-width=512", "-mprefer-vector-width");
  // GCC unrolls only when asked, and Clang unless asked not to.
  const bool by_clang =
      std::ranges::any_of(session.program.units, &Unit::by_clang) ||
      std::ranges::any_of(genes, [&](const Gene& gene) { return session.findings[gene.loop].needs_clang; });
  if (!has_flag(session.project, "-fno-unroll"))
    add_flag(by_clang ? "-fno-unroll-loops" : "-funroll-loops", "-funroll");
  // The analysis names a loop's maths only if the program never looks at errno.
  if (std::ranges::any_of(genes,
                          [&](const Gene& gene) { return !session.findings[gene.loop].maths.empty(); }))
    add_flag("-fno-math-errno", "-fno-math-errno");
  if (session.program.units.size() > 1)
    add_flag("-flto", "-flto");
  return knobs;
}

Environment default_thread_environment() {
  Environment environment;
  if (const std::optional<int> quota = trial::core_quota())
    environment["OMP_NUM_THREADS"] = std::to_string(*quota);
  // What the user has set was part of every measurement, so it stays with the winner.
  for (const char* name : {"OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY"})
    if (const char* value = std::getenv(name))
      environment[name] = value;
  return environment;
}

} // namespace acclimate::tuning
