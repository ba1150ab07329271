#include "analysis/executor.h"

#include "analysis/limits.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

namespace acclimate::analysis {
namespace {

bool is_comparison(const std::string& operation) {
  return operation == "<" || operation == "<=" || operation == ">" || operation == ">=" ||
         operation == "==" || operation == "!=";
}

bool is_bookkeeping(const Node& place) {
  return place.is(NodeKind::Member) && place.text.ends_with("()");
}

} // namespace

bool Executor::is_tracked(TypeId type) const {
  return type != no_id &&
         (program_.types[type].is_integer() || program_.types[type].kind == TypeKind::Pointer);
}

bool Executor::is_scalar_variable(const Node& place) const {
  return place.is(NodeKind::Variable) && program_.type_of(place).is_scalar();
}

Polynomial Executor::anything(const Node& node) {
  if (!is_tracked(node.type))
    return 0;
  return terms_.unknown(node.type,
                        program_.type_of(node).is_integer() ? Targets{} : context_.origins.of_value(node));
}

Polynomial Executor::fresh_memory(Targets targets) {
  effects_.has_own_memory = true;
  return terms_.make({.kind = AtomKind::Fresh, .is_pointer = true, .targets = std::move(targets)});
}

void Executor::obstruct(const Node& node, std::string what, bool ordered) {
  if (state_.reachable && effects_.obstacles.size() <= most_accesses)
    effects_.obstacles.push_back({ordered, std::move(what), state_.path, &node});
}

Polynomial Executor::peek(const Node& expression) {
  const State state = state_;
  Effects effects = std::exchange(effects_, {});
  Polynomial result = value(expression);
  effects.named_elsewhere.merge(effects_.named_elsewhere);
  effects_ = std::move(effects);
  state_ = state;
  return result;
}

/// Integers and pointers have symbolic values. A loaded record has the address that it was copied from, and
/// anything else a meaningless 0.
Polynomial Executor::value(const Node& node) {
  if (++steps_ > most_steps)
    throw PastLimit(fmt::format("it is larger than the limit of {} operations", most_steps));
  return value_of_kind(node);
}

Polynomial Executor::value_of_kind(const Node& node) {
  switch (node.kind) {
  case NodeKind::Integer:
    if (node.value == std::numeric_limits<std::int64_t>::min())
      return anything(node);
    return node.text.empty() ? node.value
                             : terms_.make({.kind = AtomKind::Named,
                                            .type = node.type,
                                            .unit = program_.functions[function_].unit,
                                            .value = node.value,
                                            .text = node.text});
  case NodeKind::Literal:
  case NodeKind::Function: return anything(node);
  case NodeKind::Load: return load(node[0], is_scalar_variable(node[0]) ? 0 : address(node[0]), node);
  case NodeKind::Address: return address(node[0]);
  case NodeKind::Advance: {
    const Polynomial pointer = value(node[0]);
    const Polynomial count = is_tracked(node[1].type) ? value(node[1]) : value(node[1]) + terms_.unknown();
    return pointer + count * value(node[2]);
  }
  case NodeKind::Cast: {
    const Polynomial inner = value(node[0]);
    const bool keeps = is_tracked(node.type) && is_tracked(node[0].type) &&
                       (program_.type_of(node).kind == TypeKind::Bool ||
                        program_.type_of(node).is_integer() == program_.type_of(node[0]).is_integer());
    if (!keeps && is_tracked(node[0].type) && is_tracked(node.type) && program_.type_of(node).is_integer())
      effects_.numbers.insert(terms_.make(AtomKind::Number, {inner}));
    return keeps ? convert(inner, node[0].type, node.type) : anything(node);
  }
  case NodeKind::Unary: {
    const Polynomial inner = value(node[0]);
    if (!is_tracked(node[0].type))
      return anything(node);
    if (node.text == "!")
      return terms_.negation(terms_.truth(inner));
    return node.text == "+" ? inner
                            : arithmetic("-", node.text == "~" ? -1 : 0, inner, node.type, node.loose);
  }
  case NodeKind::Binary: return binary(node);
  case NodeKind::Choice: {
    const Polynomial condition = value(node[0]);
    return branch(terms_.truth(is_tracked(node[0].type) ? condition : terms_.unknown()), node[1], node[2],
                  node.type);
  }
  case NodeKind::Aggregate:
    for (const Node& part : node.children)
      value(part);
    return anything(node);
  case NodeKind::Assign: {
    const Polynomial stored = value(node[1]);
    store(node[0], is_scalar_variable(node[0]) ? 0 : address(node[0]), stored);
    return node[0].loose ? anything(node) : stored;
  }
  case NodeKind::Update: return update(node);
  case NodeKind::Call: return call(node);
  case NodeKind::Opaque:
    obstruct(node, "has " + node.text);
    forget_assigned(node);
    return anything(node);
  default: run(node); return 0;
  }
}

Polynomial Executor::address_of(VariableId variable) {
  return terms_.make({.kind = AtomKind::Address,
                      .variable = variable,
                      .is_pointer = true,
                      .targets = {Origins::object_of(variable)}});
}

Polynomial Executor::address(const Node& place) {
  switch (place.kind) {
  case NodeKind::Variable: return spans_.contains(place.id) ? spans_.at(place.id) : address_of(place.id);
  case NodeKind::Member: return address(place[0]) + place.value;
  case NodeKind::Temporary: {
    const Polynomial held = value(place[0]);
    return !is_tracked(place.type) && is_span(held) ? held : fresh_memory(context_.origins.of_place(place));
  }
  default: return value(place[0]);
  }
}

void Executor::touch(const Node& place, const Polynomial& location, bool writes) {
  const std::int64_t size = program_.type_of(place).size;
  // Writing a bit-field keeps its neighbours, so it also reads them.
  if (writes && place.loose && !program_.type_of(place).is_scalar())
    touch(place, location, false);
  record({.writes = writes,
          .address = location,
          .size = size > 0 ? size : terms_.unknown(),
          .type = place.loose ? no_id : place.type,
          .node = &place,
          .by_name = is_scalar_variable(place),
          .bookkeeping = is_bookkeeping(place)});
}

void Executor::record(Access access) {
  if (!state_.reachable)
    return;
  if (!terms_.locate(access.address))
    access.address = terms_.make({.is_pointer = true, .targets = {Origins::outside}});
  if (access.writes && is_span(Polynomial::of(terms_.locate(access.address)->base)))
    obstruct(access.call != nullptr ? *access.call : *access.node, "changes a temporary span");
  access.path.insert(access.path.begin(), state_.path.begin(), state_.path.end());
  if (access.writes && !access.by_name) {
    const Reach written{terms_.locate(access.address)->base, access.type};
    std::vector<VariableId> stale;
    for (const auto& [variable, held] : state_.values)
      if (context_.survey.is_exposed(variable)) {
        const Reach own{*address_of(variable).atom(), program_.variables[variable].type};
        if (own.base == written.base || may_alias(context_, program_.functions[function_], own, written))
          stale.push_back(variable);
      }
    for (const VariableId variable : stale)
      forget(variable);
  }
  effects_.accesses.push_back(std::move(access));
  if (effects_.accesses.size() > most_accesses)
    throw PastLimit(fmt::format("it makes more than the limit of {} memory accesses", most_accesses));
}

void Executor::note_read(const Node& variable) {
  ScalarUse& use = effects_.scalars[variable.id];
  const auto set = state_.set.find(variable.id);
  if (!state_.reachable || use.early_read != nullptr)
    return;
  if (set == state_.set.end()) {
    use.early_read = &variable;
  } else if (!set->second.empty()) {
    use.late_read = &variable;
    use.needed_loops.insert(set->second.begin(), set->second.end());
  }
}

Polynomial Executor::load(const Node& place, const Polynomial& location, const Node& result) {
  if (is_scalar_variable(place)) {
    note_read(place);
    if (context_.survey.is_exposed(place.id))
      touch(place, address_of(place.id), false);
    return is_tracked(place.type) ? read_variable(place.id) : 0;
  }
  touch(place, location, false);
  if (!is_tracked(place.type) || !is_tracked(result.type))
    return is_tracked(result.type) ? anything(result) : location;
  const bool is_pointer = !program_.type_of(place).is_integer();
  Atom read{.kind = AtomKind::Read,
            .type = place.type,
            .value = static_cast<int>(is_bookkeeping(place) &&
                                      (!is_pointer || program_.type_of(place[0]).owns_storage)),
            .operands = {location},
            .is_pointer = is_pointer,
            .targets = is_pointer ? context_.origins.of_value(result) : Targets{}};
  if (std::optional<Polynomial> known = known_contents(read))
    return std::move(*known);
  return terms_.make(std::move(read));
}

void Executor::store(const Node& place, const Polynomial& location, const Polynomial& stored) {
  if (!is_scalar_variable(place)) {
    touch(place, location, true);
    return;
  }
  if (const Node*& write = effects_.scalars[place.id].write; write == nullptr)
    write = &place;
  if (context_.survey.is_exposed(place.id))
    touch(place, address_of(place.id), true);
  set_variable(place.id, stored);
}

void Executor::set_variable(VariableId variable, const Polynomial& stored) {
  state_.set[variable] = {};
  if (is_tracked(program_.variables[variable].type))
    state_.values[variable] = stored;
}

void Executor::forget(VariableId variable) {
  for (ActiveLoop& loop : loops_)
    loop.index_disturbed = loop.index_disturbed || loop.index == variable;
  const TypeId type = program_.variables[variable].type;
  if (context_.survey.is_exposed(variable))
    state_.values.erase(variable);
  else if (is_tracked(type))
    state_.values[variable] = terms_.unknown(type, context_.origins.held_by(variable));
}

Polynomial Executor::read_variable(VariableId variable) {
  if (const auto known = state_.values.find(variable); known != state_.values.end())
    return known->second;
  if (!context_.survey.is_exposed(variable))
    return entry_value(variable);
  const TypeId type = program_.variables[variable].type;
  const bool is_pointer = !program_.types[type].is_integer();
  return terms_.make({.kind = AtomKind::Read,
                      .type = type,
                      .operands = {address_of(variable)},
                      .is_pointer = is_pointer,
                      .targets = is_pointer ? context_.origins.held_by(variable) : Targets{}});
}

Polynomial Executor::entry_value(VariableId variable) {
  if (std::optional<Polynomial> known = initial_value(variable))
    return std::move(*known);
  const TypeId type = program_.variables[variable].type;
  const bool is_pointer = !program_.types[type].is_integer();
  return terms_.make({.kind = AtomKind::Entry,
                      .type = type,
                      .variable = variable,
                      .is_pointer = is_pointer,
                      .targets = is_pointer ? context_.origins.held_by(variable) : Targets{}});
}

/// A local that keeps its initial value stands for that, if it is plain arithmetic on variables that are
/// assigned no later. This is how `row = a + i * n` is known to point into `a`.
std::optional<Polynomial> Executor::initial_value(VariableId variable) {
  constexpr int longest_chain = 6;
  const VariableFacts& facts = context_.survey.variables[variable];
  if (whole_function_ || context_.survey.functions[function_].has_label || facts.reassigned ||
      facts.declaration == nullptr || initialiser_depth_ >= longest_chain)
    return std::nullopt;
  const Node& initialiser = (*facts.declaration)[0];
  const SourceRange& where = facts.declaration->range;
  const bool unsettled = initialiser.is(NodeKind::Nothing) || any_node(initialiser, [&](const Node& node) {
                           if (!node.is(NodeKind::Load))
                             return node.kind >= NodeKind::Aggregate || node.is(NodeKind::Temporary);
                           const VariableId used = loaded_variable(node);
                           return used == no_id || context_.survey.is_exposed(used) ||
                                  program_.variables[used].declared.file != where.file ||
                                  context_.survey.variables[used].last_assignment > where.begin;
                         });
  if (unsettled)
    return std::nullopt;
  ++initialiser_depth_;
  State state = std::exchange(state_, {});
  Polynomial result = peek(initialiser);
  state_ = std::move(state);
  --initialiser_depth_;

  const Polynomial present = with_present_values(terms_, result);
  if (!std::ranges::all_of(present.atoms(), [&](AtomId id) {
        return terms_[id].is(AtomKind::Entry) || terms_[id].is(AtomKind::Address);
      }))
    return std::nullopt;
  for (const AtomId id : present.atoms())
    if (terms_[id].is(AtomKind::Address))
      effects_.named_elsewhere.insert(terms_[id].variable);
  return result;
}

Polynomial Executor::update(const Node& node) {
  const Node& place = node[0];
  const Polynomial change = value(node[1]);
  const Polynomial location = is_scalar_variable(place) ? 0 : address(place);
  const Polynomial before = load(place, location, node);
  Polynomial after;
  if (!is_tracked(place.type) || !is_tracked(node[1].type)) {
    after = anything(node);
  } else if (!node[2].is(NodeKind::Nothing)) {
    after = before + change * value(node[2]) * (node.text == "-" ? -1 : 1);
  } else {
    // The operation is done in the wider type, where the right side already is unless it is a shift or a 1.
    const bool in_own_type = program_.type_of(place).size > program_.type_of(node[1]).size ||
                             (program_.type_of(place).size >= 4 &&
                              (node.text == "<<" || node.text == ">>" || node[1].is(NodeKind::Integer)) &&
                              (program_.type_of(node[1]).is_signed && program_.type_of(node[1]).size == 4));
    const TypeId wide = in_own_type ? place.type : node[1].type;
    const bool shifts_oddly = !in_own_type && (node.text == "<<" || node.text == ">>");
    after = shifts_oddly
                ? anything(node)
                : convert(arithmetic(node.text, convert(before, place.type, wide), change, wide, node.loose),
                          wide, place.type);
  }
  store(place, location, after);
  return node.value == 1 ? before : after;
}

Polynomial Executor::binary(const Node& node) {
  const Polynomial left = value(node[0]);
  if (node.text == ",")
    return value(node[1]);
  if (node.text == "&&" || node.text == "||") {
    const bool both = node.text == "&&";
    const Polynomial first = terms_.truth(is_tracked(node[0].type) ? left : terms_.unknown());
    const Polynomial reached = both ? first : terms_.negation(first);
    const State before = state_;
    assume(reached);
    const Polynomial right = value(node[1]);
    State taken = std::exchange(state_, before);
    assume(terms_.negation(reached));
    merge(reached, before, std::move(taken));
    return terms_.make(both ? AtomKind::And : AtomKind::Or,
                       {first, terms_.truth(is_tracked(node[1].type) ? right : terms_.unknown())});
  }
  const Polynomial right = value(node[1]);
  if (!is_tracked(node[0].type) || !is_tracked(node[1].type) || !is_tracked(node.type))
    return is_comparison(node.text) ? terms_.truth(terms_.unknown()) : anything(node);
  if (!program_.type_of(node[0]).is_integer() && !without_casts(node[0]).is(NodeKind::Literal) &&
      !without_casts(node[1]).is(NodeKind::Literal))
    effects_.numbers.insert(terms_.make(AtomKind::Number, {left}) - terms_.make(AtomKind::Number, {right}));
  if (is_comparison(node.text))
    return compare(node.text, left, right, node[0].type);
  if (!program_.type_of(node[0]).is_integer())
    return terms_.make(AtomKind::Number, {left}) - terms_.make(AtomKind::Number, {right});
  return arithmetic(node.text, left, right, node.type, node.loose);
}

Polynomial Executor::compare(const std::string& operation, Polynomial left, Polynomial right, TypeId type) {
  const bool equality = operation == "==" || operation == "!=";
  for (Polynomial* side : {&left, &right}) {
    if (!program_.types[type].is_integer())
      *side = terms_.make(AtomKind::Number, {*side});
    else if (program_.types[type].size == sizeof(std::int64_t) && (!equality || terms_.varies(*side)))
      *side = terms_.make(AtomKind::Checked, {*side}, type);
  }
  if (equality)
    return terms_.make(operation == "==" ? AtomKind::IsZero : AtomKind::NonZero, {left - right});
  const Polynomial lead = operation[0] == '<' ? right - left : left - right;
  return terms_.make(AtomKind::AtLeastZero, {operation.size() == 1 ? lead - 1 : lead});
}

Polynomial Executor::arithmetic(const std::string& operation, Polynomial left, Polynomial right, TypeId type,
                                bool wraps) try {
  const Type& described = program_.types[type];
  const auto fitted = [&](const Polynomial& exact) {
    return wraps || !described.is_signed || operation == "<<" ? terms_.make(AtomKind::Wrap, {exact}, type)
                                                              : exact;
  };
  if (operation == "+" || operation == "-")
    return fitted(operation == "+" ? left + right : left - right);
  if (operation == "*")
    return fitted(left * right);
  const bool by_order = operation != "&" && operation != "|" && operation != "^" && operation != "<<";
  if (by_order && described.size == sizeof(std::int64_t)) {
    left = terms_.make(AtomKind::Checked, {left}, type);
    right = terms_.make(AtomKind::Checked, {right}, type);
  }
  if (operation == "/" || operation == "%")
    return terms_.make(operation == "/" ? AtomKind::Divide : AtomKind::Remainder, {left, right}, type);
  if (operation == "min" || operation == "max")
    return terms_.make(operation == "min" ? AtomKind::Min : AtomKind::Max, {left, right}, type);
  if (operation == "<=>")
    return terms_.unknown(type);
  const Polynomial bits = terms_.make({.kind = AtomKind::Bits,
                                       .type = operation == "<<" ? no_id : type,
                                       .text = operation,
                                       .operands = {left, right}});
  return operation == "<<" ? fitted(bits) : bits;
} catch (const PastLimit&) {
  // Hashes and generators overflow on purpose, and seldom reach a subscript.
  return terms_.unknown(type);
}

Polynomial Executor::convert(const Polynomial& converted, TypeId from, TypeId to) {
  if (program_.types[to].kind == TypeKind::Bool)
    return terms_.truth(converted);
  if (!program_.types[to].is_integer() || terms_.interval_of_type(to).holds(terms_.interval_of_type(from)))
    return converted;
  try {
    return terms_.make(AtomKind::Wrap, {converted}, to);
  } catch (const PastLimit&) {
    return terms_.unknown(to);
  }
}

} // namespace acclimate::analysis
