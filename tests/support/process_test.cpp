#include "support/process.h"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <unistd.h>

namespace acclimate {
namespace {

bool is_running(const std::string& mark) {
  for (const auto& entry : fs::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "cmdline"), line);
    if (line.find(mark) != std::string::npos)
      return true;
  }
  return false;
}

/// Each test runs with a sandbox and without.
class Running : public testing::TestWithParam<bool> {
protected:
  void SetUp() override {
    if (GetParam() && sandbox_obstacle())
      GTEST_SKIP() << *sandbox_obstacle();
  }

  [[nodiscard]] Process shell(const std::string& command, const Limits& limits = {.seconds = 60}) const {
    Process process{.arguments = shell_command(command), .directory = folder.path(), .limits = limits};
    if (GetParam())
      process.sandbox = Sandbox{{{folder.path(), folder.path(), true}}};
    return process;
  }

  TempFolder folder;
  std::string long_sleep = "600." + std::to_string(::getpid());
};

TEST_P(Running, PassesInputEnvironmentAndStatus) {
  write_file(folder.path() / "in", "typed\n");
  Process process = shell("cat; echo \"$GREETING\" >&2; pwd; exit 3");
  process.input = folder.path() / "in";
  process.environment = {{"GREETING", "a b=c"}};
  const Outcome outcome = run_process(process);
  EXPECT_EQ(outcome.out, "typed\n" + folder.path().string() + "\n");
  EXPECT_EQ(outcome.err, "a b=c\n");
  EXPECT_EQ(outcome.describe(), "exited with status 3");
}

TEST_P(Running, TellsACrashFromAMissingProgram) {
  Process process = shell("kill -SEGV $$");
  const Outcome crash = run_process(process);
  EXPECT_EQ(crash.ending, Ending::Signalled);
  EXPECT_EQ(crash.code, SIGSEGV);
  process.arguments = {"./absent"};
  EXPECT_EQ(run_process(process).describe(), "could not be started (No such file or directory)");
}

TEST_P(Running, TellsWallTimeFromProcessorTime) {
  Process process = shell("sleep 0.6");
  int ticks = 0;
  process.on_tick = [&] { ++ticks; };
  const Outcome outcome = run_process(process);
  EXPECT_GE(outcome.seconds, 0.6);
  EXPECT_GT(outcome.cpu_seconds, 0);
  EXPECT_LT(outcome.cpu_seconds, outcome.seconds - 0.3);
  EXPECT_GT(ticks, 0);
}

TEST_P(Running, StopsAHangWithItsChildren) {
  const Outcome outcome =
      run_process(shell("trap '' TERM; sleep " + long_sleep + " & wait", {.seconds = 0.2}));
  EXPECT_EQ(outcome.ending, Ending::TimeLimit);
  EXPECT_FALSE(is_running(long_sleep));
}

TEST_P(Running, EndsADaemonThatLeftTheGroup) {
  EXPECT_TRUE(run_process(shell("(setsid sleep " + long_sleep + " &); sleep 0.1")).ok());
  EXPECT_FALSE(is_running(long_sleep));
}

TEST_P(Running, StopsEndlessOutput) {
  const Outcome outcome = run_process(shell("yes", {.seconds = 60, .output_bytes = 1000}));
  EXPECT_EQ(outcome.ending, Ending::OutputLimit);
  EXPECT_EQ(outcome.out.size(), 1000);
}

TEST_P(Running, StopsAnEndlessFile) {
  EXPECT_EQ(run_process(shell("yes > log", {.seconds = 60, .file_bytes = 4096})).ending, Ending::FileLimit);
  EXPECT_EQ(fs::file_size(folder.path() / "log"), 4096);
}

TEST_P(Running, StopsGrowingMemory) {
  const Process process =
      shell("(head -c 200000000 /dev/zero; sleep 600) | tail", {.seconds = 60, .memory_bytes = 32U << 20U});
  EXPECT_EQ(run_process(process).ending, Ending::MemoryLimit);
}

TEST_P(Running, StopsTooManyProcesses) {
  const std::string command = "for i in $(seq 40); do sleep " + long_sleep + " & done; wait";
  EXPECT_EQ(run_process(shell(command, {.seconds = 60, .processes = 10})).ending, Ending::ProcessLimit);
  EXPECT_FALSE(is_running(long_sleep));
}

INSTANTIATE_TEST_SUITE_P(Sandboxed, Running, testing::Bool());

TEST(Sandbox, ReadsOutsideButChangesNothingThere) {
  if (sandbox_obstacle())
    GTEST_SKIP() << *sandbox_obstacle();
  for (const char* place : {"/tmp", "/var/tmp"}) {
    const TempFolder outside(place);
    const std::string file = outside.path() / "results";
    write_file(file, "precious");
    const std::string command = "cat " + file + "; echo lost > " + file + "; echo scratch > " + file + ".new";
    EXPECT_EQ(run_process({.arguments = shell_command(command), .directory = "/", .sandbox = Sandbox()}).out,
              "precious");
    EXPECT_EQ(read_file(file), "precious");
    EXPECT_FALSE(fs::exists(file + ".new"));
  }
}

TEST(Sandbox, HasAWritableTmpAndANetworkOfItsOwn) {
  if (sandbox_obstacle())
    GTEST_SKIP() << *sandbox_obstacle();
  const Outcome outcome =
      run_process({.arguments = shell_command("mktemp >&2 && readlink -n /proc/self/ns/net"),
                   .directory = "/",
                   .sandbox = Sandbox()});
  ASSERT_TRUE(outcome.ok()) << outcome.err;
  EXPECT_FALSE(fs::exists(last_lines(outcome.err, 1)));
  EXPECT_NE(outcome.out, fs::read_symlink("/proc/self/ns/net"));
}

} // namespace
} // namespace acclimate
