#include "users_tree.h"

#include "project/build_files.h"

namespace acclimate::project {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class Capture : public UsersTree {
public:
  Capture() {
    write({{"main.c", print_value},
           {"value.c", "#include \"value.h\"\nint value(void) { return VALUE; }\n"},
           {"value.h", "#define VALUE 1\n"}});
  }

  /// Checks that an edit of the header reaches the program, and that the user's tree stays as it is.
  void expect_editable(const Settings& settings) const {
    const Texts before = state();
    Project project(settings);
    EXPECT_EQ(project.intake().units, (Words{"main.c", "value.c"}));
    const Build variant = project.build(replacing(project, "value.h", "1", "2"));
    EXPECT_EQ(variant.compiled, 1);
    EXPECT_EQ(output_of(project, variant), "2");
    EXPECT_EQ(output_of(project, project.original()), "1");
    EXPECT_TRUE(state() == before);
  }

  const std::string cmake_lists = "cmake_minimum_required(VERSION 3.16)\nproject(app\n  C) # (one language)\n"
                                  "include(CheckIncludeFile)\ncheck_include_file(math.h HAS_MATH)\n"
                                  "add_library(value SHARED value.c)\nadd_executable(app main.c)\n"
                                  "target_link_libraries(app PRIVATE value)\n";
};

TEST_F(Capture, SeesACompilerHoweverItIsCalled) {
  write({{"flags", "-O1 value.c"}});
  for (const char* build :
       {"/usr/bin/cc main.c value.c -o app", "ccache gcc -c main.c value.c value.h && gcc *.o -o app",
        "PATH=/usr/bin clang-19 -Werror main.c @flags -o app -lm",
        "cc -c value.c && ar rc libv.a value.o && cc main.c -L. -lv -o app"})
    expect_editable(built_by(build, "./app"));
}

TEST_F(Capture, RebuildsABuiltTreeWhoseMakefileMissesTheHeader) {
  write({{"Makefile", "CC=gcc\napp: main.o value.o\n\t$(CC) $^ -o $@\n"}});
  shell("make");
  expect_editable(built_by("make -j2", "./app"));
}

TEST_F(Capture, SeesThroughAPrecompiledHeader) {
  expect_editable(built_by("gcc value.h && gcc main.c value.c value.h -o app", "./app"));
  expect_editable(built_by("clang-19 value.h -o v.pch && clang-19 -c main.c && "
                           "clang-19 -include-pch v.pch value.c main.o -o app",
                           "./app"));
}

TEST_F(Capture, RebuildsABuiltCMakeTree) {
  write({{"CMakeLists.txt", cmake_lists}});
  shell("cmake -B build && cmake --build build");
  expect_editable(built_by("cmake --build build", "build/app"));
  expect_editable(built_by("mkdir build && cd build && cmake -G Ninja .. && ninja", "build/app"));
  Settings open = built_by("make -C build", shell_quote((folder / "build/app").native()));
  open.no_sandbox = true;
  expect_editable(open);
}

TEST_F(Capture, RebuildsACMakeTreeThatWasCopied) {
  write({{"CMakeLists.txt", cmake_lists}});
  shell("cmake -B build && cmake --build build && cp -a . ../app-copy");
  folder.replace_filename("app-copy");
  expect_editable(built_by("cmake --build build", "build/app"));
}

TEST_F(Capture, LeavesOutHelpersAndGeneratedFiles) {
  write({{"generate.c", "#include <stdio.h>\nint main(void) { puts(\"#define VALUE 7\"); }\n"}});
  for (const char* run : {"./app", "true"}) {
    Project project(
        built_by("cc generate.c -o generate && ./generate > value.h && cc main.c value.c -o app", run));
    EXPECT_EQ(project.intake().program, "app");
    EXPECT_THAT(project.intake().sources, ElementsAre(Key("main.c"), Key("value.c")));
    EXPECT_EQ(read_file(project.tree() / "value.h"), "#define VALUE 7\n");
    EXPECT_THAT(project.build({.edits = {{"value.h", 0, 0, " "}}}).failure, HasSubstr("generates"));
  }
}

TEST_F(Capture, TheWrittenTreeBuildsByTheSameCommand) {
  const std::string build = "mkdir out && cp value.h out/made.h && cc -include out/made.h *.c -o out/app";
  const Project project(built_by(build, "out/app"));
  project.intake().write_tree(folder / "written", {});
  shell("cd written && " + build);
}

TEST_F(Capture, ReachesHeadersAboveTheFolder) {
  if (sandbox_obstacle())
    GTEST_SKIP() << *sandbox_obstacle();
  shell("mv value.h ..");
  const Project project(built_by("cc -I.. main.c value.c -o app", "./app"));
  const CompileCommand& command = project.commands().at(1);
  EXPECT_TRUE(run_process({.arguments = {"cc", "-fsyntax-only", command.flags.at(0), command.file},
                           .directory = command.directory})
                  .ok());
}

TEST_F(Capture, KeepsObjectsThatComeWithoutSource) {
  shell("cc -c value.c && rm value.c");
  Project project(built_by("cc main.c value.o -o app", "./app"));
  EXPECT_EQ(output_of(project, project.original()), "1");
}

TEST_F(Capture, ExplainsABuildThatIsOfNoUse) {
  shell("cc main.c value.c -o old");
  EXPECT_THAT([&] { Project(built_by("cc main.c -o app", "./app")); },
              throws<Failure>("undefined reference"));
  EXPECT_THAT([&] { Project(built_by("true", "./app")); }, throws<Failure>("compiled no C or C++ file"));
  EXPECT_THAT([&] { Project(built_by("cc main.c value.c -o app", "./old")); },
              throws<Failure>("does not make"));
}

TEST_F(Capture, BuildFilesChangeOnlyWhereTheFlagsThenArrive) {
  const Additions additions{
      .cflags = {"-fopenmp"}, .libs = {"-lm"}, .units = {"main.c", "value.c"}, .folders = {"."}};
  const Texts patched{
      {"value.c", "int omp_in_parallel(void);\nint value(void) { return omp_in_parallel(); }\n"}};
  const auto amend = [&](const std::string& name, const std::string& text, const std::string& build) {
    write({{name, text}});
    return amend_build_files(built_by(build, "./app"), patched, additions)[name];
  };
  EXPECT_THAT(amend("Makefile", "app: main.o value.o\r\n\t$(CC) $^ -o $@ $(LIBS)", "make CFLAGS=-O1"),
              testing::EndsWith("override CFLAGS += -fopenmp\r\noverride LIBS += -fopenmp -lm\r\n"));
  EXPECT_THAT(amend("Makefile", "app:\n\t$(CC) main.c value.c -o $@\n", "make"),
              HasSubstr("override CC += -fopenmp"));
  write({{"site.def", "COMPILE = cc -c $(CFLAGS)\nLINK = cc $(MY_LIBS)\n"}});
  EXPECT_THAT(amend("Makefile", "include site.def\napp:\n\t$(COMPILE) *.c\n\t$(LINK) *.o\n", "make"),
              HasSubstr("override MY_LIBS += -fopenmp"));
  EXPECT_EQ(amend("Makefile", "app:\n\tgcc main.c value.c -o $@\n", "make"), "");
  EXPECT_THAT(amend("CMakeLists.txt", cmake_lists, "cmake -B build && cmake --build build"),
              HasSubstr("add_compile_options(-fopenmp)\nlink_libraries(-fopenmp -lm)\ninclude("));
}

} // namespace
} // namespace acclimate::project
