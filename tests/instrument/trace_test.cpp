#include "instrument/trace.h"
#include "support/process.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fmt/format.h>

#include <map>
#include <set>

namespace acclimate::instrument {
namespace {

/// Follows a script of accesses to `memory`, whose second half is a possible scratch.
constexpr std::string_view player = R"(#include <stdio.h>
#include <string.h>
static char memory[8192] __attribute__((aligned(4096)));
static void play(void) {
  int writes, at, size;
  while (scanf("%d", &writes) == 1 && writes >= 0 && scanf("%d %d", &at, &size) == 2) {
    char own[32] = {1};
    if (size == 8) { if (writes) *(volatile long*)(memory + at) = 1; else *(volatile long*)(memory + at); }
    else if (size == 4) { if (writes) *(volatile int*)(memory + at) = 1; else *(volatile int*)(memory + at); }
    else if (writes) memcpy(memory + at, own, size);
    else { memcpy(own, memory + at, size); __asm__("" : : "r"(own) : "memory"); }
  }
}
int main(void) {
  int count = 0;
  scanf("%d", &count);
  for (int i = 0; i < count; i++) play();
  play();
  return 0;
})";

constexpr int scratch_begins = 4096;

struct Access {
  bool writes = false;
  int at = 0;
  int size = 0;
};
using Steps = std::vector<Access>;

class Player {
public:
  Player() {
    const auto at = [](std::string_view text) { return static_cast<std::uint32_t>(player.find(text)); };
    Program program{.files = {{"main.c", std::string(player)}}};
    const std::uint32_t end = at("\n  play();");
    program.loops.push_back({.range = {0, at("for (int i"), end}, .body = {0, at("play();"), end}});
    Hypothesis hypothesis;
    hypothesis.candidates.push_back({{"memory"}, {"memory", "4096", "8192"}});
    const Findings findings{{.hypothesis = std::make_shared<Hypothesis>(hypothesis)}};
    rewrite_ = tracing(traceable(program, findings, {0}), {0});
    rewrite_.environment["ACCLIMATE_PROBES"] = "probes";
    write_file(folder_.path() / "main.c", apply_edits(program.files[0].text, rewrite_.edits));
    write_file(folder_.path() / "trace.c", trace_source());
    shell("gcc -O2 -fPIC -Wall -Wextra -Werror -c trace.c && clang-19 main.c trace.o " +
          shell_join(rewrite_.cflags));
  }

  /// The last steps come after the loop.
  LoopTrace play(const std::vector<Steps>& script) {
    std::string text = std::to_string(script.size() - 1);
    for (const Steps& steps : script) {
      for (const Access& access : steps)
        text += fmt::format(" {:d} {} {}", access.writes, access.at, access.size);
      text += " -1";
    }
    write_file(folder_.path() / "script", text);
    shell("rm -rf probes && mkdir probes && ./a.out <script");
    LoopTrace trace;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_.path() / "probes"))
      trace.add({{entry.path().filename(), read_file(entry.path())}}, 0);
    return trace;
  }

private:
  void shell(const std::string& command) {
    const Outcome outcome = run_process({shell_command(command), folder_.path(), rewrite_.environment});
    ASSERT_TRUE(outcome.ok()) << outcome.err;
  }

  TempFolder folder_;
  Rewrite rewrite_;
};

/// What the trace should find, worked out with sets of bytes.
struct Expected {
  bool depends = false;
  ScratchUse use;
  std::set<int> exposed; ///< Read by an earlier iteration before it wrote them.
  std::set<int> written;
  std::set<int> written_now;

  void add_iteration(const Steps& steps) {
    std::set<int> exposed_now;
    written_now.clear();
    for (const Access& access : steps)
      for (int byte = access.at; byte < access.at + access.size; ++byte) {
        const bool is_scratch = byte >= scratch_begins;
        if (written_now.contains(byte))
          continue;
        (access.writes ? written_now : exposed_now).insert(byte);
        if (access.writes && is_scratch && written.contains(byte))
          use.shared = true;
        else if (written.contains(byte) || (access.writes && exposed.contains(byte)))
          depends = true;
        use.read_unwritten = use.read_unwritten || (is_scratch && !access.writes);
      }
    exposed.merge(exposed_now);
    written.insert(written_now.begin(), written_now.end());
  }
};

Steps any_steps(std::size_t most, bool only_reads) {
  Steps steps(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, most + 1)));
  for (Access& access : steps)
    access = {!only_reads && *rc::gen::element(true, true, false),
              *rc::gen::resize(100, rc::gen::inRange(scratch_begins - 24, scratch_begins + 40)) &
                  *rc::gen::element(~0, ~3, ~7),
              *rc::gen::element(1, 2, 4, 8, 8, 11, 16)};
  return steps;
}

RC_GTEST_PROP(Trace, FindsExactlyTheBytesThatIterationsShare, ()) {
  static Player program;
  std::vector<Steps> script(*rc::gen::element(1, 2, 2, 3));
  Expected expected;
  for (Steps& steps : script) {
    steps = any_steps(3, false);
    expected.add_iteration(steps);
  }
  for (const int byte : expected.written)
    expected.use.left_behind |= byte >= scratch_begins && !expected.written_now.contains(byte);
  for (const Access& access : script.emplace_back(any_steps(2, true)))
    for (int byte = std::max(access.at, scratch_begins); byte < access.at + access.size; ++byte)
      expected.use.read_after |= expected.written.contains(byte);

  LoopTrace trace = program.play(script);
  RC_ASSERT(trace.dependence.has_value() == expected.depends);
  if (expected.depends)
    return;
  RC_ASSERT(trace.iterations == script.size() - 1);
  RC_ASSERT(trace.uses[0].shared == expected.use.shared);
  RC_ASSERT(trace.uses[0].read_unwritten == expected.use.read_unwritten);
  RC_ASSERT(trace.uses[0].left_behind == expected.use.left_behind);
  RC_ASSERT(trace.uses[0].read_after == expected.use.read_after);
}

} // namespace
} // namespace acclimate::instrument
