#include "targets/multicore/vector_maths.h"

#include "transform/layout.h"

#include <algorithm>

#include <fmt/core.h>

namespace acclimate::targets {
namespace {

struct VectorForm {
  std::string_view name;
  int arguments = 1;
};

/// Those of glibc 2.35 and later, by their names for `double`.
constexpr VectorForm forms[] = {
    {"acos"},  {"acosh"}, {"asin"},   {"asinh"}, {"atan"}, {"atan2", 2}, {"atanh"},    {"cbrt"}, {"cos"},
    {"cosh"},  {"erf"},   {"erfc"},   {"exp"},   {"exp2"}, {"expm1"},    {"hypot", 2}, {"log"},  {"log10"},
    {"log1p"}, {"log2"},  {"pow", 2}, {"sin"},   {"sinh"}, {"tan"},      {"tanh"}};

const VectorForm* form_of([[maybe_unused]] const std::string& function) {
#if defined(__x86_64__) && defined(__GLIBC__)
  for (const VectorForm& form : forms)
    if (function == form.name || function == std::string(form.name) + "f")
      return &form;
#endif
  return nullptr;
}

transform::Lines declarations(const std::set<std::string>& functions) {
  transform::Lines lines{
      "#if defined(__GLIBC__) && defined(__x86_64__) /* libmvec has vector forms of these. */"};
  for (const std::string& function : functions) {
    const VectorForm& form = *form_of(function);
    const std::string type = function == form.name ? "double" : "float";
    lines.emplace_back("#pragma omp declare simd notinbranch");
    lines.push_back(fmt::format("{0} ({1})({0}{2}) __attribute__((const));", type, function,
                                form.arguments == 2 ? ", " + type : ""));
  }
  transform::append(lines, {"#endif", ""});
  return lines;
}

const Function* function_around(const Program& program, const SourceRange& range) {
  const auto found = std::ranges::find_if(program.functions, [&](const Function& function) {
    return function.outermost.file == range.file && function.outermost.begin <= range.begin &&
           range.end <= function.outermost.end;
  });
  return found != program.functions.end() ? &*found : nullptr;
}

} // namespace

std::vector<std::string> vector_maths(const LoopFinding& finding) {
  std::vector<std::string> found;
  std::ranges::copy_if(finding.maths, std::back_inserter(found), form_of);
  return found;
}

void add_vector_maths(const Program& program, const Findings& findings, const std::vector<LoopId>& loops,
                      bool by_clang, Rewrite& rewrite) {
  if (std::ranges::all_of(loops, [&](LoopId loop) { return findings[loop].maths.empty(); }))
    return;
  rewrite.cflags.emplace_back("-fno-math-errno");

  std::set<std::string> all;
  std::map<std::pair<FileId, std::uint32_t>, std::set<std::string>> to_declare;
  std::set<std::pair<FileId, std::string>> declared;
  for (const LoopId loop : loops)
    for (const std::string& function : vector_maths(findings[loop])) {
      all.insert(function);
      const Function* around = function_around(program, program.loops[loop].range);
      if (!by_clang && around != nullptr && declared.emplace(around->outermost.file, function).second)
        to_declare[{around->outermost.file, around->outermost.begin}].insert(function);
    }
  if (all.empty())
    return;
  rewrite.changes_rounding = true;
  rewrite.libs = {"-lmvec", "-lm"};
  if (by_clang)
    rewrite.cflags.emplace_back("-fveclib=libmvec");
  // GCC would join a sine and a cosine of one angle into sincos, which it can't vectorise.
  for (const std::string suffix : {"", "f"})
    if (!by_clang && all.contains("sin" + suffix) && all.contains("cos" + suffix))
      rewrite.cflags.push_back("-fno-builtin-sin" + suffix);
  for (const auto& [place, functions] : to_declare)
    rewrite.edits.push_back(
        transform::insert_lines(program.files[place.first], place.second, declarations(functions)));
}

} // namespace acclimate::targets
