#include "project/compiler_line.h"
#include "project/dependencies.h"

#include <gtest/gtest.h>

namespace acclimate::project {
namespace {

using Role = Argument::Role;

CompilerLine parse(const std::string& text, const fs::path& folder = "/") {
  return parse_compiler_line(split_words(text), folder);
}

TEST(CompilerLine, TellsInputsFromTheValuesOfOptions) {
  const CompilerLine line =
      parse("-O2 -include pre.h -D X a.c b.o -x c++ c.inc -o app -l m -Wl,-z,now -MMD -MF d.c");
  EXPECT_EQ(line.mode, CompilerLine::Mode::Link);
  EXPECT_EQ(line.words_of(Role::Flag), (Words{"-O2", "-include", "pre.h", "-D", "X"}));
  EXPECT_EQ(line.words_of(Role::Source), (Words{"a.c", "c.inc"}));
  EXPECT_EQ(line.words_of(Role::OtherInput), Words{"b.o"});
  EXPECT_EQ(line.words_of(Role::LinkFlag), (Words{"-l", "m", "-Wl,-z,now"}));
  EXPECT_EQ(line.output, "app");
  EXPECT_EQ(line.dependency_file, "d.c");
}

TEST(CompilerLine, LeavesAloneWhatMakesNoObject) {
  for (const char* text : {"-E a.c", "-MM a.c", "--version", "-v", "-c -x c -"})
    EXPECT_EQ(parse(text).mode, CompilerLine::Mode::Other) << text;
}

TEST(CompilerLine, ExpandsNestedResponseFiles) {
  const TempFolder folder;
  write_file(folder.path() / "outer", "-I\"my dir\"\r\n@inner\n");
  write_file(folder.path() / "inner", "-DX");
  EXPECT_EQ(parse("@outer -c a.c", folder.path()).words_of(Role::Flag), (Words{"-Imy dir", "-DX"}));
}

TEST(CompilerLine, MapsOnlyIncludePaths) {
  EXPECT_EQ(
      map_include_paths({"-I", "a", "-isystemb", "-Dc"}, [](const fs::path& path) { return "/r" / path; }),
      (Words{"-I/r/a", "-isystem", "/r/b", "-Dc"}));
}

TEST(Dependencies, ComeUnescapedFromTheFirstRule) {
  EXPECT_EQ(parse_dependencies("my\\ a.o: my\\ a.c \\\n  b\\#$$.h\n\nb.h:\n"), (Words{"my a.c", "b#$.h"}));
  EXPECT_EQ(parse_dependencies(""), Words());
}

} // namespace
} // namespace acclimate::project
