#include "project/compiler_line.h"

#include <algorithm>
#include <set>

namespace acclimate::project {
namespace {

using Role = Argument::Role;
using Names = std::set<std::string_view>;

/// Options whose value may be the next word.
bool takes_value(std::string_view word) {
  static const Names names = {"-o",
                              "-x",
                              "-I",
                              "-D",
                              "-U",
                              "-L",
                              "-l",
                              "-B",
                              "-T",
                              "-u",
                              "-z",
                              "-e",
                              "-A",
                              "-F",
                              "-MF",
                              "-MT",
                              "-MQ",
                              "-MJ",
                              "-include",
                              "-imacros",
                              "-isystem",
                              "-iquote",
                              "-idirafter",
                              "-iprefix",
                              "-isysroot",
                              "-iwithprefix",
                              "-imultilib",
                              "-include-pch",
                              "-Xlinker",
                              "-Xassembler",
                              "-Xpreprocessor",
                              "-Xclang",
                              "-mllvm",
                              "-target",
                              "--param",
                              "--sysroot",
                              "-aux-info",
                              "-dumpdir",
                              "-dumpbase",
                              "-rpath",
                              "-specs",
                              "-iwithprefixbefore"};
  return names.contains(word);
}

bool stops_early(std::string_view word) {
  static const Names names = {"-E",        "-S",     "-M",   "-MM", "-fsyntax-only",
                              "--version", "--help", "-###", "-",   "-cc1"};
  return names.contains(word) || word.starts_with("-print-") || word.starts_with("--print-");
}

bool is_for_linker(std::string_view word) {
  static const Names names = {
      "-Xlinker", "-shared", "-static", "-rdynamic", "-pie",           "-no-pie",      "-s", "-r", "-T", "-u",
      "-z",       "-e",      "-rpath",  "-nostdlib", "-nodefaultlibs", "-nostartfiles"};
  const auto starts = [&](std::string_view prefix) { return word.starts_with(prefix); };
  return names.contains(word) ||
         std::ranges::any_of(Names{"-l", "-L", "-Wl,", "-static-", "-fuse-ld="}, starts);
}

Words expand_response_files(const Words& arguments, const fs::path& directory, int depth = 0) {
  constexpr int deepest = 16;
  Words expanded;
  for (const std::string& word : arguments) {
    if (word.starts_with('@') && depth < deepest && fs::is_regular_file(directory / word.substr(1)))
      append(expanded,
             expand_response_files(split_words(read_file(directory / word.substr(1))), directory, depth + 1));
    else
      expanded.push_back(word);
  }
  return expanded;
}

Role role_of_input(const std::string& file, const std::string& language) {
  if (language.empty() ? is_source(file) : language == "c" || language == "c++")
    return Role::Source;
  return (language.empty() ? is_header(file) : language.ends_with("-header")) ? Role::Header
                                                                              : Role::OtherInput;
}

/// Takes the option if it concerns dependency files.
bool take_dependency_option(CompilerLine& line, const Words& words) {
  const std::string& word = words[0];
  if (word == "-MD" || word == "-MMD") {
    line.writes_dependencies = true;
  } else if (word.starts_with("-Wp,-MD,") || word.starts_with("-Wp,-MMD,")) {
    line.writes_dependencies = true;
    line.dependency_file = word.substr(word.find("D,") + 2);
  } else if (word.starts_with("-MF")) {
    line.dependency_file = words.size() > 1 ? words[1] : word.substr(3);
  } else if (word.starts_with("-MT") || word.starts_with("-MQ") || word == "-MP") {
    append(line.dependency_flags, words);
  } else {
    return false;
  }
  return true;
}

} // namespace

bool is_source(const fs::path& file) {
  static const Names endings = {".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"};
  return endings.contains(file.extension().native());
}

bool is_header(const fs::path& file) {
  static const Names endings = {".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".tcc"};
  return endings.contains(file.extension().native());
}

Words CompilerLine::words_of(Role role) const {
  Words words;
  for (const Argument& argument : arguments)
    if (argument.role == role)
      append(words, argument.words);
  return words;
}

CompilerLine parse_compiler_line(const Words& arguments, const fs::path& directory) {
  const Words all = expand_response_files(arguments, directory);
  CompilerLine line;
  std::string language;
  bool other = false;
  bool has_input = false;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::string& word = all[at];
    Words words{word};
    if (takes_value(word) && at + 1 < all.size())
      words.push_back(all[++at]);
    const auto value = [&] { return words.size() > 1 ? words[1] : word.substr(2); };
    if (stops_early(word)) {
      other = true;
    } else if (!word.starts_with('-')) {
      has_input = true;
      line.arguments.push_back({role_of_input(word, language), words, language});
    } else if (word == "-c") {
      line.mode = CompilerLine::Mode::Compile;
    } else if (word.starts_with("-o")) {
      line.output = value();
    } else if (word.starts_with("-x")) {
      language = value() == "none" ? "" : value();
    } else if (!take_dependency_option(line, words)) {
      line.arguments.push_back({is_for_linker(word) ? Role::LinkFlag : Role::Flag, words});
    }
  }
  if (other || !has_input)
    line.mode = CompilerLine::Mode::Other;
  return line;
}

Words map_include_paths(const Words& flags, const std::function<std::string(const fs::path&)>& map) {
  static const Names options = {"-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"};
  Words mapped;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    const std::string& word = flags[at];
    const auto option =
        std::ranges::find_if(options, [&](std::string_view name) { return word.starts_with(name); });
    if (option == options.end() || word == "-include-pch" || (word == *option && at + 1 == flags.size())) {
      mapped.push_back(word);
      continue;
    }
    const std::string path = map(word == *option ? flags[++at] : word.substr(option->size()));
    append(mapped, *option == "-I" ? Words{"-I" + path} : Words{std::string(*option), path});
  }
  return mapped;
}

} // namespace acclimate::project
