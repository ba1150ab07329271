#include "analysis/allocation.h"
#include "analysis/limits.h"
#include "analysis/proof.h"
#include "analysis/reductions.h"
#include "analysis/scratch_code.h"
#include "analysis/subscripts.h"

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::analysis {

/// The elements for a clause, which reads and writes every one of them. So they are all of a named array or
/// of an allocation, or lie between two that the loop is sure to touch.
std::optional<std::string> Proof::reduced_elements(const Group& group, const Holder& holder, TypeId element) {
  const Program& program = context_.program;
  const AtomId base = group.front().base;
  const std::int64_t size = program.types[element].size;
  const std::int64_t most = largest_private_bytes / size;
  const Type* type = &program.types[program.variables[holder.variable].type];
  const bool is_named = holder.kind == Holder::Itself;
  const bool fits = type->size > 0 && type->size <= largest_private_bytes;
  // A complex number counts as an array of two reals.
  if (is_complex(program.types[element])) {
    const std::optional<Span> whole =
        is_named && type == &program.types[element] && program.types[type->element].kind == TypeKind::Real
            ? spelling_.whole(base)
            : std::nullopt;
    if (whole)
      extents_[base] = {{*whole}};
    return whole ? std::optional<std::string>("[:]") : std::nullopt;
  }
  std::string all;
  for (bool first = true; (type->kind == TypeKind::Array && !type->owns_storage) || (first && !is_named);
       first = false) {
    all += "[:]";
    type = &program.types[type->element];
  }
  if (all.empty() || type != &program.types[element])
    return std::nullopt;

  // An access under a condition is within one at the same subscript that has none.
  Group widest;
  for (const Section& section : group) {
    const auto known = std::ranges::find(widest, section.offset, &Section::offset);
    if (known != widest.end() && starts_with(known->path, section.path))
      *known = section;
    else if (known == widest.end() || !starts_with(section.path, known->path))
      widest.push_back(section);
  }
  // Part of an array with a global's name would be named through a pointer, which has another `sizeof`.
  const bool is_flat =
      all == "[:]" && !(is_named && std::ranges::any_of(program.variables, [&](const Variable& other) {
                          return other.is_global() && other.name == program.variables[holder.variable].name;
                        }));
  const bool is_one = widest.size() == 1 && !terms_.varies(widest.front().offset);
  Extents extents(terms_, conditions_, spelling_, iterations_.sections);
  const std::vector<AtomId> before = conditions_.all();
  if (const std::optional<Polynomial> end =
          is_flat && (is_one || !is_named || !fits) ? extents.reach(widest, true) : std::nullopt) {
    const Polynomial begin = widest.size() == 1 ? conditions_.least(widest.front().offset).value_or(0) : 0;
    const std::optional<Span> span = spelling_.span(base, begin, *end);
    const std::optional<Span> length = spelling_.span(base, 0, *end - begin);
    if (span && length && span->pointer == program.variables[holder.variable].name &&
        (*end - begin).content() % size == 0 &&
        conditions_.require(most - (*end - begin).scaled_down(size))) {
      extents_[base] = {{*span}};
      return fmt::format("[{}:{}]", span->begin, length->end);
    }
  }
  conditions_.restore(before);
  if (const std::optional<Span> whole = is_named && fits ? spelling_.whole(base) : std::nullopt) {
    extents_[base] = {{*whole}};
    return all;
  }

  const std::string& name = program.variables[holder.variable].name;
  const std::optional<Polynomial> bytes =
      is_flat && !is_named ? allocated_bytes(subject_, holder.variable, false) : std::nullopt;
  if (const std::optional<Span> span = bytes ? spelling_.span(base, 0, *bytes) : std::nullopt;
      span && span->pointer == name && bytes->content() % size == 0 &&
      conditions_.require_reached({iterations_.counter}) &&
      conditions_.require(bytes->scaled_down(size) - 1) &&
      conditions_.require(most - bytes->scaled_down(size)) &&
      conditions_.require_true(terms_.truth(terms_.make(AtomKind::Number, {Polynomial::of(base)})))) {
    extents_[base] = {{*span}};
    return fmt::format("[0:{}]", span->end);
  }
  conditions_.restore(before);

  std::string pointer;
  const auto is_from_data = [&](AtomId id) { return terms_[id].is(AtomKind::Read); };
  std::optional<Scan> scan =
      is_flat && widest.size() == 1 && terms_.any_atom(widest.front().offset, is_from_data) &&
              !program.units[subject_.function().unit].is_c89 && conditions_.prepare(Polynomial::of(base))
          ? extents.scan_of(widest.front(), pointer)
          : std::nullopt;
  if (!scan || pointer != name)
    return std::nullopt;
  std::vector<Scan>& scans = finding_.guard.scans;
  scan->name = fmt::format("acclimate_scan{}", scans.size() + 1);
  const Span span{pointer, scan->name + "_begin", scan->name + "_end"};
  scan->conditions = {span.begin + " >= 0", fmt::format("{} > {}", span.end, span.begin),
                      fmt::format("{} - {} <= {}", span.end, span.begin, most)};
  scans.push_back(std::move(*scan));
  extents_[base] = {{span}, scans.size()};
  return fmt::format("[{0}:{1} - {0}]", span.begin, span.end);
}

/// Iterations conflict in this group. That is harmless if they only accumulate into it.
bool Proof::reduce_memory(const Group& group) {
  const AtomId base = group.front().base;
  const std::optional<Holder> holder = holder_of(base);
  const TypeId element = group.front().access->type;
  if (!holder || holder->kind == Holder::Container || element == no_id ||
      !spelling_.can_name(holder->variable))
    return false;
  const Variable& variable = context_.program.variables[holder->variable];
  std::set<const Node*> places;
  for (const Section& section : group) {
    if (section.access->call != nullptr || section.access->type != element || section.path.empty())
      return false;
    places.insert(section.access->node);
  }

  const auto assigned = effects_.scalars.find(holder->variable);
  const std::optional<std::string> operation = reduction_of(context_, subject_.loop[3], places, element);
  // Clang fails to combine arrays of bool.
  if (!operation || context_.program.types[element].kind == TypeKind::Bool || variable.is_member ||
      variable.is_reference || (assigned != effects_.scalars.end() && assigned->second.write != nullptr) ||
      !callees_naming(subject_, holder->variable).empty() || !why_name_is_not_all(group, *holder).empty())
    return false;
  const std::vector<AtomId> before = conditions_.all();
  const std::optional<std::string> elements = reduced_elements(group, *holder, element);
  if (!elements) {
    conditions_.restore(before);
    return false;
  }
  const Type& whole = context_.program.types[element];
  const Type& type = is_complex(whole) ? context_.program.types[whole.element] : whole;
  finding_.reductions.push_back(
      {variable.name, *operation, type.kind == TypeKind::Real ? static_cast<int>(type.size) : 0, *elements});
  finding_.guard.needs_original = true;
  reduced_bases_.insert(base);
  written_whole_.insert(base);
  return true;
}

} // namespace acclimate::analysis
