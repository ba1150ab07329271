#include "analysis/scratch_code.h"

#include "model/declaration_text.h"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>

namespace acclimate::analysis {
namespace {

/// Whether a copy of the text would be preprocessed as the text is.
bool has_plain_directives(const std::string& text) {
  int open = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char character) { return character == ' ' || character == '\t'; });
    open += static_cast<int>(line.starts_with("#if")) - static_cast<int>(line.starts_with("#endif"));
    if (open < 0 || (open == 0 && line.starts_with("#el")) || line.starts_with("#define") ||
        line.starts_with("#undef") || line.starts_with("#include"))
      return false;
  }
  return open == 0;
}

bool can_copy_prototype(const Program& program, const Function& function, const SourceRange& range) {
  if (range.file == no_id)
    return false;
  const std::string text = program.text_of(range);
  const std::optional<NameAndList> list = find_list(text, function.name);
  const std::string& file = program.files[range.file].text;
  const std::size_t next = file.find_first_not_of(" \t\r\n", range.end);
  return list && list->is_empty == function.parameters.empty() && text.find(',') > list->name &&
         text.find('{') > list->name && next != std::string::npos && file[next] == ';';
}

/// Only a plain function has one text that means the same under another name.
bool can_clone(const Program& program, const Function& function) {
  if (function.called_by_library || function.range.file == no_id || function.outermost.file == no_id ||
      !std::ranges::all_of(function.name, is_name_character))
    return false;
  const std::string text = program.text_of(function.range);
  const std::optional<NameAndList> list = find_list(text, function.name);
  if (!list)
    return false;
  const std::size_t body = text.find_first_not_of(" \t\r\n", list->close + 1);
  const std::string_view head = std::string_view(text).substr(0, list->name);
  const std::string around = program.text_of(function.outermost);
  const std::string_view before =
      std::string_view(around).substr(0, function.range.begin - function.outermost.begin);
  const bool is_template =
      program.units[function.unit].is_cxx &&
      (before.find("template") != std::string_view::npos || head.find("template") != std::string_view::npos);
  const bool lacks_definition = !program.units[function.unit].is_cxx && function.open_to_callers &&
                                head.find("inline") != std::string_view::npos;
  const bool keeps_state = any_node(function.body, [&](const Node& node) {
    const Variable* variable = node.is(NodeKind::Variable) ? &program.variables[node.id] : nullptr;
    return variable != nullptr && variable->owner != no_id && variable->is_global() && !variable->is_constant;
  });
  return body != std::string::npos && text[body] == '{' && !is_template && !lacks_definition &&
         !keeps_state && has_plain_directives(text) &&
         std::ranges::all_of(function.prototypes, [&](const SourceRange& range) {
           return can_copy_prototype(program, function, range);
         });
}

/// A use of the name, or a call, that an edit would miss or mistake.
const Node* find_awkward(const Program& program, const Node& tree, bool is_cxx, VariableId variable,
                         const std::vector<FunctionId>& callees) {
  const std::string& name = program.variables[variable].name;
  const Node* found = nullptr;
  for_each_node(tree, [&](const Node& node) {
    bool awkward = node.is(NodeKind::Member) && node.text == name;
    if (node.is(NodeKind::Variable) && node.id == variable)
      awkward = is_cxx && (node.range.file == no_id || program.text_of(node.range) != name);
    else if (node.is(NodeKind::Variable) || node.is(NodeKind::Declare))
      awkward = program.variables[node.id].name == name;
    else if (node.is(NodeKind::Call) && std::ranges::count(callees, node.id) > 0)
      awkward = !node.spelled || find_list(program.text_of(node.range), program.functions[node.id].name)
                                         .value_or(NameAndList{.name = 1})
                                         .name != 0;
    found = awkward && found == nullptr ? &node : found;
  });
  return found;
}

} // namespace

std::vector<FunctionId> callees_naming(const Subject& subject, VariableId variable) {
  const Context& context = subject.context;
  std::map<FunctionId, bool> names;
  const std::function<bool(const Node&)> calls_one = [&](const Node& tree) {
    bool any = false;
    for_each_node(tree, [&](const Node& node) {
      if (!node.is(NodeKind::Call))
        return;
      const auto [known, added] = names.try_emplace(node.id, false);
      if (added)
        known->second = calls_one(context.program.functions[node.id].body) ||
                        context.survey.variables[variable].users.contains(node.id);
      any = any || known->second;
    });
    return any;
  };
  std::vector<FunctionId> callees;
  if (context.program.variables[variable].is_global() && calls_one(subject.loop))
    for (const auto& [function, named] : names)
      if (named)
        callees.push_back(function);
  return callees;
}

std::string why_not_redirected(const Subject& subject, VariableId variable,
                               const std::vector<FunctionId>& callees) {
  const Program& program = subject.context.program;
  const Variable& named = program.variables[variable];
  if (named.name.empty() || !std::ranges::all_of(named.name, is_name_character) || named.is_member ||
      named.is_reference || named.is_register ||
      std::ranges::any_of(program.units, [&](const Unit& unit) { return unit.macros.contains(named.name); }))
    return "it is not a plain variable";
  if (!has_plain_directives(program.text_of(subject.loop.range)))
    return "the loop holds preprocessor directives";
  const Node* awkward =
      find_awkward(program, subject.loop, program.units[subject.function().unit].is_cxx, variable, callees);
  for (const FunctionId id : callees) {
    const Function& callee = program.functions[id];
    if (id == subject.function_id || !can_clone(program, callee) ||
        subject.context.survey.count_named(id, named.name) > 0)
      return fmt::format("`{}`, which uses it, can't be copied to take it as an argument", callee.name);
    if (awkward == nullptr)
      awkward = find_awkward(program, callee.body, program.units[callee.unit].is_cxx, variable, callees);
  }
  return awkward == nullptr ? ""
                            : fmt::format("{} on {} can't be edited to match", subject.quote(*awkward),
                                          subject.where(*awkward));
}

} // namespace acclimate::analysis
