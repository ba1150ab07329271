#include "report/progress_line.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace acclimate::report {
namespace {

/// What a ProgressLine writes to `writer` for two ticks of one step and a trial, as read from `reader`.
std::string shown_on(int writer, int reader) {
  std::FILE* stream = fdopen(writer, "w");
  {
    ProgressLine line(stream);
    line.show({"Searching", 0, std::nullopt, 61});
    line.show({"Searching", 0, std::nullopt, 60});
    line.show({"Searching", 1, 1.5, 59});
  }
  std::fclose(stream);
  std::string text;
  std::array<char, 256> bytes{};
  for (ssize_t count = 0; (count = read(reader, bytes.data(), bytes.size())) > 0;)
    text.append(bytes.data(), count);
  close(reader);
  return text;
}

TEST(ProgressLine, APipeGetsALineForEachPieceOfNews) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  EXPECT_EQ(shown_on(ends[1], ends[0]),
            "Searching: 1:01 left\nSearching: 1 tried, best 1.50x (measured), 0:59 left\n");
}

TEST(ProgressLine, ATerminalGetsOneLineThatIsErasedAtTheEnd) {
  setenv("TERM", "xterm", 1);
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_EQ(unlockpt(terminal), 0);
  EXPECT_EQ(shown_on(open(ptsname(terminal), O_WRONLY | O_NOCTTY), terminal),
            "\r\x1b[KSearching: 1:01 left\r\x1b[KSearching: 1:00 left"
            "\r\x1b[KSearching: 1 tried, best 1.50x (measured), 0:59 left\r\x1b[K");
}

} // namespace
} // namespace acclimate::report
