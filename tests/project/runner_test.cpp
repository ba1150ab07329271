#include "users_tree.h"

namespace acclimate::project {
namespace {

using testing::ElementsAre;
using testing::Key;

/// The cases are shell commands, which can do all that a program can.
class Runs : public UsersTree {
public:
  void SetUp() override {
    if (sandbox_obstacle())
      GTEST_SKIP() << *sandbox_obstacle();
    write({{"a.c", "int main(void) { return 0; }\n"}, {"log", "old\n"}, {"in/data", "1\n"}});
    settings = built_by("cc a.c -o app", "./app");
  }

  /// The bytes of the files that acclimate holds.
  [[nodiscard]] std::uintmax_t bytes_held() const {
    std::uintmax_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator(place.path() / "state",
                                                              fs::directory_options::skip_permission_denied))
      bytes += fs::is_regular_file(entry.symlink_status()) ? entry.file_size() : 0;
    return bytes;
  }

  Settings settings;
};

TEST_F(Runs, StartFromPristineFilesAndListWhatTheyWrote) {
  Project project(settings);
  const TestCase test{
      .command = "ls; cat log in/data; echo new >> log; rm -r in; mkdir out; cat > out/x; chmod 500 out",
      .input = "in/data"};
  const project::Run first = project.run(project.original(), test);
  const project::Run second = project.run(project.original(), test);
  EXPECT_EQ(first.outcome.out, "a.c\napp\nin\nlog\nold\n1\n");
  EXPECT_EQ(second.outcome.out, first.outcome.out);
  EXPECT_THAT(second.written, ElementsAre(Key("log"), Key("out/x")));
  EXPECT_EQ(read_file(first.written.at("log")), "old\nnew\n");
  EXPECT_EQ(read_file(first.written.at("out/x")), "1\n");
}

TEST_F(Runs, AbsolutePathsChangeNothingOutside) {
  write({{"../results/kept", "precious"}, {"../other/kept", "precious"}});
  settings.writes = {"../results"};
  const Texts before = state();
  Project project(settings);
  const fs::path outside = folder.parent_path();
  const project::Run run = project.run(
      project.original(), {.command = "echo x | tee",
                           .arguments = {folder / "log", outside / "results/kept", outside / "other/kept"}});
  EXPECT_THAT(run.written, ElementsAre(Key(outside / "results/kept"), Key("log")));
  EXPECT_TRUE(state() == before);
}

TEST_F(Runs, LargeDataIsReadInPlaceAndStaysUnchanged) {
  shell("truncate -s 1G in/big.in && truncate -s 20M checkpoint && mkdir many && cd many && seq 2100 | xargs "
        "touch");
  Project project(settings);
  const TestCase test{
      .command =
          "stat -L -c %s in/big.in checkpoint; ls many/ | wc -l; echo x > checkpoint; echo x > many/new"};
  for (int count = 0; count < 2; ++count)
    EXPECT_EQ(project.run(project.build({}), test).outcome.out, "1073741824\n20971520\n2100\n");
  EXPECT_LT(bytes_held(), 1U << 20U);
  EXPECT_EQ(fs::file_size(folder / "checkpoint"), 20971520);
  EXPECT_FALSE(fs::exists(folder / "many/new"));
}

TEST_F(Runs, ALargeFileIsCopiedOnRequest) {
  shell("truncate -s 20M checkpoint");
  settings.copy = {"checkpoint"};
  Project project(settings);
  EXPECT_EQ(
      read_file(project.run(project.original(), {.command = "echo x > checkpoint"}).written.at("checkpoint")),
      "x\n");
}

TEST_F(Runs, LinksStayWithinTheCopy) {
  fs::create_symlink(folder / "log", folder / "latest");
  settings.no_sandbox = true;
  Project project(settings);
  EXPECT_THAT(project.run(project.original(), {.command = "echo x > latest"}).written,
              ElementsAre(Key("log")));
  EXPECT_EQ(read_file(folder / "log"), "old\n");
}

TEST_F(Runs, ShareAFolderAndMayBeChecked) {
  const TempFolder shared;
  Project project(settings);
  const project::Run run = project.run(project.build({.environment = {{"WORD", "tuned"}}}),
                                       {.command = "echo $WORD | tee made $PROFILE"},
                                       {.environment = {{"PROFILE", "{shared}/profile"}},
                                        .shared_folder = shared.path(),
                                        .check = "cmp - made"});
  EXPECT_EQ(read_file(shared.path() / "profile"), "tuned\n");
  ASSERT_TRUE(run.check);
  EXPECT_TRUE(run.check->ok()) << run.check->err;
}

TEST_F(Runs, WorkInAFolderThatHoldsTheState) {
  ::setenv("ACCLIMATE_HOME", (folder / ".local/state").c_str(), 1);
  Project project(load({.operands = {"a.c"}}));
  EXPECT_EQ(project.run(project.original(), {.command = "./a && cat in/data"}).outcome.out, "1\n");
}

} // namespace
} // namespace acclimate::project
