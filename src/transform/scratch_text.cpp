#include "transform/scratch_text.h"

#include "model/declaration_text.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace acclimate::transform {
namespace {

using Objects = std::vector<const PrivateObject*>;

bool names(const Node& tree, const PrivateObject& object) {
  return any_node(tree, [&](const Node& node) {
    return node.is(NodeKind::Variable) && node.id == object.scratch->variable;
  });
}

/// Where the loop can't name the object, it allocates today's size, which the clone must check.
bool has_fixed_size(const PrivateObject& object) {
  return object.scratch->form == Scratch::Form::Array && !object.scratch->bytes.starts_with("sizeof");
}

/// A macro, unlike a pointer, keeps the array's type, and so its `sizeof`.
std::string renaming(const std::string& name) {
  return fmt::format("#define {0} (*(__typeof__({0}) *)acclimate_own_{0})", name);
}

class Writer {
public:
  Writer(const Program& program, const Region& region) : program_(program) {
    for (const PrivateObject& object : region.privates)
      if (object.scratch)
        objects.push_back(&object);
  }

  Objects objects;

  /// Edits that make the tree call the clones.
  [[nodiscard]] std::vector<Edit> call_edits(const Node& tree) const {
    std::vector<Edit> edits;
    for_each_node(tree, [&](const Node& node) {
      if (node.is(NodeKind::Call) && !used_by(node.id).empty())
        std::ranges::move(list_edits(node.range, node.id, ""), std::back_inserter(edits));
    });
    return edits;
  }

  void clone(FunctionId id, const std::string& step, std::vector<Edit> edits, ScratchText& text) const {
    const Function& function = program_.functions[id];
    const SourceFile& file = program_.files[function.range.file];
    const std::string line_end = file.line_end();
    std::erase_if(edits, [&](const Edit& edit) {
      return edit.file != file.path || edit.offset <= function.range.begin ||
             edit.offset >= function.range.end;
    });
    std::ranges::move(list_edits(function.range, id, "void *"), std::back_inserter(edits));

    Lines declarations;
    Lines macros;
    std::string ending;
    for (const PrivateObject* object : used_by(id)) {
      if (!names(function.body, *object))
        continue;
      const Scratch& scratch = *object->scratch;
      if (scratch.form == Scratch::Form::Pointer) {
        declarations.push_back(fmt::format("ACCLIMATE_REDIRECT({});", object->name));
        text.files.insert(function.range.file);
        continue;
      }

      const Lines check = !has_fixed_size(*object)
                              ? Lines{}
                              : Lines{fmt::format("enum {{ acclimate_{0}_fits = 1 / (sizeof {0} <= {1}) }};",
                                                  object->name, scratch.bytes)};
      if (program_.variables[scratch.variable].owner == id) {
        const std::size_t end = end_of_plain_declaration(program_, scratch.variable).value();
        edits.insert(edits.begin(), lines_after(file, end - 1, file.indentation(end - 1),
                                                {check.front(), renaming(object->name)}));
      } else {
        append(declarations, check);
        macros.push_back(renaming(object->name));
      }
      ending += line_end + "#undef " + object->name;
    }
    append(declarations, macros);
    const std::size_t close = find_list(program_.text_of(function.range), function.name).value().close;
    if (!declarations.empty())
      edits.insert(edits.begin(), lines_after(file, file.text.find('{', function.range.begin + close),
                                              file.indentation(function.range.begin) + step, declarations));
    std::ranges::move(call_edits(function.body), std::back_inserter(edits));
    if (const char next = file.text[function.range.end]; !ending.empty() && next != '\n' && next != '\r')
      ending += line_end;
    text.clones.push_back(
        {file.path, function.range.end, 0,
         fmt::format("{0}{0}/* `{1}` on a thread's own scratch space. Keep the two in step. */{0}{2}{3}",
                     line_end, function.name, edited(function.range, std::move(edits)), ending)});
    for (const SourceRange& prototype : function.prototypes) {
      const SourceFile& header = program_.files[prototype.file];
      text.clones.push_back({header.path, header.text.find(';', prototype.end) + 1, 0,
                             header.line_end() + header.indentation(prototype.begin) +
                                 edited(prototype, list_edits(prototype, id, "void *")) + ";"});
    }
  }

  /// Lines of their own after a brace or a semicolon.
  [[nodiscard]] static Edit lines_after(const SourceFile& file, std::size_t at,
                                        const std::string& indentation, const Lines& lines) {
    Edit edit{file.path, at + 1};
    for (const std::string& line : lines)
      edit.text += file.line_end() + indentation + line;
    if (const char next = file.text[at + 1]; next != '\n' && next != '\r')
      edit.text += file.line_end() + indentation.substr(next == ' ' && indentation.ends_with(' ') ? 1 : 0);
    return edit;
  }

private:
  [[nodiscard]] Objects used_by(FunctionId id) const {
    Objects used;
    std::ranges::copy_if(objects, std::back_inserter(used), [&](const PrivateObject* object) {
      return std::ranges::count(object->scratch->callees, id) > 0;
    });
    std::ranges::sort(used, {}, &PrivateObject::name);
    return used;
  }

  /// Gives a call or a declaration the clone's name and first arguments.
  [[nodiscard]] std::vector<Edit> list_edits(const SourceRange& range, FunctionId id,
                                             const std::string& type) const {
    const std::string& name = program_.functions[id].name;
    const NameAndList list = find_list(program_.text_of(range), name).value();
    std::string clone_name = "acclimate_" + name;
    std::vector<std::string> arguments;
    for (const PrivateObject* object : used_by(id)) {
      clone_name +=
          (arguments.empty() ? "_with_" : "_and_") + object->name + (has_fixed_size(*object) ? "_sized" : "");
      arguments.push_back(type + "acclimate_own_" + object->name);
    }
    const std::size_t end = list.is_empty ? list.close : list.open + 1;
    return {{program_.files[range.file].path, range.begin + list.name, end - list.name,
             fmt::format("{}({}{}", clone_name, fmt::join(arguments, ", "), list.is_empty ? "" : ", ")}};
  }

  [[nodiscard]] std::string edited(const SourceRange& range, std::vector<Edit> edits) const {
    for (Edit& edit : edits)
      edit.offset -= range.begin;
    return apply_edits(program_.text_of(range), std::move(edits));
  }

  const Program& program_;
};

const Node& node_of(const Program& program, LoopId loop) {
  const Node* found = nullptr;
  for (const Function& function : program.functions)
    if (function.range.file == program.loops[loop].range.file || function.range.file == no_id)
      for_each_node(function.body, [&](const Node& node) {
        found = found == nullptr && node.is_loop() && node.id == loop ? &node : found;
      });
  if (found == nullptr)
    throw std::logic_error("a region's loop is in no function");
  return *found;
}

/// Notes, in each iteration, whether it is the last. A declaration may stand first in any version of C.
void mark_last(const SourceFile& file, const Loop& loop, const std::string& step, const std::string& is_last,
               std::vector<Edit>& edits) {
  const std::string mark = fmt::format("ACCLIMATE_NOTE_LAST({});", is_last);
  const std::string indentation = file.indentation(loop.range.begin);
  if (file.text[loop.body.begin] == '{') {
    edits.insert(edits.begin(), Writer::lines_after(file, loop.body.begin, indentation + step, {mark}));
    return;
  }
  const std::size_t header_end = file.text.find_last_not_of(" \t\r\n", loop.body.begin - 1) + 1;
  const std::string line = file.line_end() + indentation;
  const bool is_bare =
      file.text[header_end - 1] == ')' &&
      file.text.substr(loop.range.begin, header_end - loop.range.begin).find("//") == std::string::npos;
  edits.insert(edits.begin(), is_bare ? Edit{file.path, header_end, 0, " {" + line + step + mark}
                                      : Edit{file.path, loop.body.begin, 0, "{ " + mark + line + step});
}

} // namespace

Lines scratch_macros() {
  return {
      "/* Memory of a thread's own, on cache lines of its own, and a pointer that leads there. */",
      "#define ACCLIMATE_ALLOCATE(x, bytes) \\",
      "  const unsigned long acclimate_size_##x = (unsigned long)(bytes); \\",
      "  char *const acclimate_block_##x = (char *)__builtin_malloc(acclimate_size_##x + 128); \\",
      "  void *const acclimate_own_##x = !acclimate_block_##x ? (__builtin_abort(), (char *)0) : \\",
      "    acclimate_block_##x + (64 - (unsigned long)acclimate_block_##x % 64)",
      "#define ACCLIMATE_REDIRECT(x) \\",
      "  __typeof__(x) acclimate_shared_##x __attribute__((__unused__)) = x; \\",
      "  __typeof__(x) x __attribute__((__unused__)) = (__typeof__(&*acclimate_shared_##x))acclimate_own_##x",
      "#define ACCLIMATE_NOTE_LAST(is_last) \\",
      "  const int acclimate_noted __attribute__((__unused__)) = acclimate_ran_last = (is_last)"};
}

ScratchText scratch_text(const Program& program, const Region& region, const Layout& layout,
                         const std::vector<Edit>& others) {
  const Writer writer(program, region);
  ScratchText text;
  if (writer.objects.empty())
    return text;
  const Loop& loop = program.loops[region.loop];
  const Node& node = node_of(program, region.loop);
  text.files.insert(loop.range.file);
  text.in_loop = writer.call_edits(node);
  text.opening = {"/* Each thread has its own copy of the scratch space. */"};

  Lines copying_in;
  Lines macros;
  Lines copying_out;
  Lines freeing;
  std::set<FunctionId> callees;
  std::string is_last;
  for (const PrivateObject* object : writer.objects) {
    const Scratch& scratch = *object->scratch;
    const std::string& name = object->name;
    std::string shared = "acclimate_shared_" + name;
    std::string size = "acclimate_size_" + name;
    if (scratch.form == Scratch::Form::Object) {
      size = "sizeof " + name;
      if (object->copied_in)
        text.opening.push_back(fmt::format("void *const {} = &{};", shared, name));
      append(text.opening, {fmt::format("__typeof__({0}) {0};", name),
                            fmt::format("void *const acclimate_own_{0} = &{0};", name)});
    } else {
      text.opening.push_back(fmt::format("ACCLIMATE_ALLOCATE({}, {});", name, scratch.bytes));
      freeing.push_back(fmt::format("__builtin_free(acclimate_block_{});", name));
    }
    if (scratch.form == Scratch::Form::Pointer)
      text.opening.push_back(fmt::format("ACCLIMATE_REDIRECT({});", name));
    if (scratch.form == Scratch::Form::Array)
      shared = "&" + name;
    if (scratch.form == Scratch::Form::Array && names(node, *object)) {
      macros.push_back(renaming(name));
      text.closing.push_back("#undef " + name);
    }
    if (object->copied_in)
      copying_in.push_back(fmt::format("__builtin_memcpy(acclimate_own_{}, {}, {});", name, shared, size));
    if (object->used_after) {
      copying_out.push_back(fmt::format("__builtin_memcpy({}, acclimate_own_{}, {});", shared, name, size));
      is_last = scratch.is_last;
    }
    callees.insert(scratch.callees.begin(), scratch.callees.end());
  }
  if (!is_last.empty()) {
    const SourceFile& file = program.files[loop.range.file];
    text.opening.emplace_back("int acclimate_ran_last = 0;");
    mark_last(file, loop, layout.step(), is_last, text.in_loop);
    if (file.text[loop.body.begin] != '{')
      text.closing.insert(text.closing.begin(), "}");
    text.closing.emplace_back("if (acclimate_ran_last) { /* Leave what the last iteration left. */");
    append(text.closing, copying_out, layout.step());
    text.closing.emplace_back("}");
  }
  append(text.opening, copying_in);
  append(text.opening, macros);
  append(text.closing, freeing);
  for (const FunctionId id : callees) {
    writer.clone(id, layout.step(), others, text);
    // Without a second version of the loop, nothing may call the original any more.
    const Function& callee = program.functions[id];
    if (!callee.open_to_callers && region.guard.empty() &&
        any_node(node, [&](const Node& part) { return part.is(NodeKind::Call) && part.id == id; }))
      text.clones.push_back(
          {program.files[callee.range.file].path, callee.range.begin, 0, "__attribute__((__unused__)) "});
  }
  return text;
}

} // namespace acclimate::transform
