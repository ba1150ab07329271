#include "users_tree.h"

#include "project/loose_files.h"

namespace acclimate::project {
namespace {

using LooseFiles = UsersTree;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

TEST_F(LooseFiles, AreFoundWithTheirHeadersAndNothingElse) {
  write({{"main.c", print_value},
         {"sub/value.cpp",
          "#include \"../../common/a.h\"\n#include <b.h>\n#ifdef LATER\n#include \"c.h\"\n#endif\n"
          "extern \"C\" int value() { return A + B; }\n"},
         {"../common/a.h", "#define A 40\n"},
         {"inc/b.h", "#define B 2\n"},
         {"sub/c.h", ""},
         {"letter.txt", ""}});
  Project project(load(
      {.operands = {folder / "main.c", "sub/value.cpp"}, .options = {{"cflags", {"-I inc -std=c++17"}}}}));
  EXPECT_FALSE(fs::exists(place.path() / "state"));
  EXPECT_EQ(project.root(), folder.parent_path());
  EXPECT_THAT(project.intake().sources, ElementsAre(Key("app/inc/b.h"), Key("app/main.c"), Key("app/sub/c.h"),
                                                    Key("app/sub/value.cpp"), Key("common/a.h")));
  EXPECT_EQ(project.commands()[0].flags, (Words{"-O2", "-Iapp/inc"}));
  EXPECT_EQ(output_of(project, project.original()), "42");

  const Build variant = project.build(replacing(project, "common/a.h", "40", "50"));
  EXPECT_EQ(variant.compiled, 1);
  EXPECT_EQ(output_of(project, variant), "52");
  EXPECT_EQ(output_of(project, project.original()), "42");
  EXPECT_THAT(project.build(replacing(project, "app/sub/c.h", "", "int x;")).failure,
              HasSubstr("did not compile"));
}

TEST_F(LooseFiles, TakeFlagsClangAndAnExtraSource) {
  write({{"main.c", print_value}, {"value.c", "int value(void) { return 1; }\n"}});
  Project project(
      load({.operands = {"main.c", "value.c"}, .options = {{"cflags", {"-Ofast -fno-tree-pre"}}}}));
  EXPECT_EQ(project.native_flags(), Words{"-march=native"});
  Rewrite rewrite =
      replacing(project, "value.c", "return 1", "int extra(void); return __clang_major__ + ADDED + extra()");
  rewrite.cflags = {"-DADDED=100"};
  const BuildOptions options{.extra_source = "int extra(void) { return 1000; }"};
  EXPECT_THAT(project.build(rewrite, options).failure, HasSubstr("__clang_major__"));
  rewrite.needs_clang = true;
  EXPECT_EQ(output_of(project, project.build(rewrite, options)), "1119");
}

TEST_F(LooseFiles, FailWithTheCompilersMessage) {
  write({{"broken.c", "int main(void) {\n  return 0\n}\n"}, {"main.c", print_value}});
  EXPECT_THAT([&] { Project(load({.operands = {"broken.c"}})); }, throws<Failure>("broken.c:2:"));
  EXPECT_THAT([&] { std::ignore = Project(load({.operands = {"main.c"}})).original(); },
              throws<Failure>("undefined reference"));
}

TEST_F(LooseFiles, FingerprintFollowsHeadersFlagsAndInputs) {
  write({{"a.c", "#include \"a.h\"\n"}, {"a.h", ""}, {"in", "1"}});
  const auto fingerprint = [&](const std::string& flags) {
    const Project project(load({.operands = {"a.c"}, .arguments = {"in"}, .options = {{"cflags", {flags}}}}));
    return project.fingerprint() + project.fingerprint(project.settings().cases[0]);
  };
  const std::string first = fingerprint("-O1");
  write({{"log", "unrelated"}});
  EXPECT_EQ(fingerprint("-O1"), first);
  EXPECT_NE(fingerprint("-O2"), first);
  write({{"in", "2"}});
  EXPECT_NE(fingerprint("-O1"), first);
  write({{"in", "1"}, {"a.h", "int x;"}});
  EXPECT_NE(fingerprint("-O1"), first);
}

TEST_F(LooseFiles, ACommandFindsTheProgram) {
  const auto command = [&](const std::string& text) {
    return split_words(with_program(text, "/p/sim", {.folder = folder}));
  };
  for (const char* text : {"{program} 9", "./sim 9", "./a.out 9", "./other-name 9", "sim 9", "9"})
    EXPECT_EQ(command(text), (Words{"/p/sim", "9"})) << text;
  EXPECT_EQ(command("cat in | ./sim"), (Words{"cat", "in", "|", "/p/sim"}));
  EXPECT_THAT([&] { command("cat in"); }, throws<UsageError>("{program}"));
}

} // namespace
} // namespace acclimate::project
