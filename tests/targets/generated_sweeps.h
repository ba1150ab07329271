#pragma once

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace acclimate::targets {

/// Writes a C program of random time loops, neighbouring loops and nests, some of which must not be shared
/// out as they seem to allow. It runs each on several sizes and overlaps, and prints a hash of all memory.
class SweepGenerator {
public:
  explicit SweepGenerator(unsigned seed) : chance_(seed) {}

  std::string program(int count) {
    std::string text = "#include <stdio.h>\n#define W 24\nint extent;\n";
    std::vector<std::string> names;
    for (int at = 0; at < count; ++at) {
      names.push_back(fmt::format("sweep{}", at));
      text += function(names.back());
    }
    return text + "typedef double Sweep(int, int, int, double *, double *, const int *);\n" +
           fmt::format("static Sweep *const sweeps[] = {{{}}};\n", fmt::join(names, ", ")) + driver;
  }

private:
  static constexpr const char* driver = R"(static double pool[4000];
int main(void) {
  /* Two sizes, the length of a row, and where the second array starts. */
  static const int runs[][4] = {{19, 17, W, 2000}, {7, 9, W, 0}, {5, 6, W, 3}, {6, 7, 2, 2000}, {0, 3, W, 2000}, {3, 0, W, 2000}};
  static const int lengths[W] = {3, 0, 9, 1, 1, 14, 2, 7};
  unsigned sweep = 0, run = 0, at;
  while (sweep < sizeof sweeps / sizeof *sweeps) {
    const int *r = runs[run];
    unsigned long hash;
    at = 0;
    while (at < 4000) pool[at] = at * 37 % 101, at++;
    extent = r[1];
    hash = (long)sweeps[sweep](r[0], r[1], r[2], pool + 50, pool + 50 + r[3], lengths);
    while (at > 0) hash = hash * 31 + (long)pool[--at];
    printf("sweep%u run %u %lx\n", sweep, run, hash);
    if (++run == sizeof runs / sizeof *runs) run = 0, sweep++;
  }
  return 0;
}
)";

  bool one_in(unsigned count) { return chance_() % count == 0; }
  std::string pick(const std::vector<std::string>& choices) { return choices[chance_() % choices.size()]; }

  std::string header(const std::string& index, const std::string& limit) {
    const std::string start = one_in(2) ? "int " + index : index;
    return one_in(6) ? fmt::format("for ({0} = {2} - 1; {1} >= 0; {1}--)", start, index, limit)
                     : fmt::format("for ({0} = {3}; {1} < {2}; {1}++)", start, index, limit, chance_() % 2);
  }

  /// Values stay small integers, so that every order of a sum gives the same.
  std::string statement(const std::string& element, const std::string& step) {
    const bool forwards = one_in(2);
    const std::string to = fmt::format("{}[{}]", forwards ? "p" : "q", element);
    const std::string from =
        fmt::format("{}[{}{}]", forwards != one_in(8) ? "q" : "p", element, pick({"", "", " + 1", " - W"}));
    const std::string value = fmt::format("(long)({} * 3 + {} + {}) % 101", from, to, step);
    return pick({to + " = " + value + ";", to + " = " + value + ";", to + " = " + value + ";",
                 "{ x = " + value + "; " + to + " = x; }",
                 one_in(2) ? "sum += " + from + ";" : to + " += 1;"});
  }

  std::string nest(const std::string& step) {
    const std::string outer = "    " + header("i", pick({"n", "n", "n", "7"})) + "\n";
    if (one_in(4))
      return outer + "      " + statement(pick({"i", "i", "i + " + step}), step) + "\n";
    const std::string inner =
        "      " + header("j", pick({"m", "m", "m", "m", "extent", "i", "lengths[i]"})) + "\n";
    const std::string element = pick({"i * W + j", "i * W + j", "i * w + j", "i * w + j", "i", "j"});
    if (one_in(2))
      return outer + inner + "        " + statement(element, step) + "\n";
    return outer + inner + "        for (int k = 0; k < 2; k++)\n          " +
           statement(fmt::format("({}) * 2 + k", element), step) + "\n";
  }

  std::string function(const std::string& name) {
    const bool repeats = !one_in(3);
    std::string body;
    for (unsigned nests = 1 + (chance_() % 2) + static_cast<unsigned>(!repeats); nests > 0; --nests)
      body += nest(repeats ? "t" : "1");
    if (repeats && one_in(8))
      body += "    m -= m > 0;\n";
    return fmt::format(
        "double {}(int n, int m, int w, double *p, double *q, const int *lengths) {{\n"
        "  int t = 0, i = 0, j = 0;\n  double x = 0, sum = 0;\n  {} {{\n{}  }}\n  return sum{};\n}}\n",
        name, repeats ? header("t", pick({"3", "3", "m / 4", "extent / 4"})) : "", body,
        pick({"", "", "", "", "", " + t", " + j", " + x"}));
  }

  std::mt19937 chance_;
};

} // namespace acclimate::targets
