#include "store/trials.h"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace acclimate::store {
namespace {

using namespace std::string_literals;

Measurement example() {
  return {.seconds = 1.25,
          .cpu_seconds = 2.5,
          .outputs = {{standard_output, "sum 3\n"}, {"a\xff.bin", "\0\1\0"s}, {"empty", ""}},
          .probes = {{"empty", "x"}}};
}

class TrialsTest : public testing::Test {
protected:
  TempFolder folder;
  fs::path path = folder.path() / "new folder" / "trials.sqlite";
};

TEST_F(TrialsTest, KeepsEveryByteForTheNextCommand) {
  Trials(path).put("key", example());
  EXPECT_EQ(Trials(path).find("key"), example());
  EXPECT_EQ(Trials(path).find("other"), std::nullopt);
}

TEST_F(TrialsTest, ALaterMeasurementReplacesAllOfAnEarlier) {
  Trials trials(path);
  const Measurement stopped{.failure = "ran past its time limit", .stopped = true, .seconds = 3};
  trials.put("key", example());
  trials.put("key", stopped);
  EXPECT_EQ(trials.find("key"), stopped);
}

TEST_F(TrialsTest, StoresEqualOutputsOnce) {
  Trials trials(path);
  for (int key = 0; key < 20; ++key)
    trials.put(std::to_string(key), {.outputs = {{"large", std::string(1'000'000, 'x')}}});
  EXPECT_LT(fs::file_size(path), 2'000'000U);
}

TEST_F(TrialsTest, StartsAfreshOnADamagedFileOrAnotherVersion) {
  write_file(path, std::string(5000, 'x'));
  Trials(path).put("key", example());
  EXPECT_EQ(Trials(path).find("key"), example());
  Database(path).execute("PRAGMA user_version = 99");
  EXPECT_EQ(Trials(path).find("key"), std::nullopt);
}

TEST_F(TrialsTest, AKillLeavesOnlyWholeMeasurements) {
  Trials(path).put("0", example());
  const pid_t writer = fork();
  ASSERT_GE(writer, 0);
  if (writer == 0) {
    Trials trials(path);
    for (int key = 1; key < 1'000'000; ++key)
      trials.put(std::to_string(key), example());
    _exit(0);
  }
  usleep(100'000);
  kill(writer, SIGKILL);
  waitpid(writer, nullptr, 0);
  Trials trials(path);
  int key = 0;
  for (; trials.find(std::to_string(key)); ++key)
    ASSERT_EQ(trials.find(std::to_string(key)), example());
  EXPECT_GE(key, 1);
}

} // namespace
} // namespace acclimate::store
