#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace acclimate::targets {

/// Writes a C program of random nests. It runs each on several sizes, with its arrays apart, identical,
/// overlapping, or in rows that spill into one another, and prints a hash of all memory.
class NestGenerator {
public:
  explicit NestGenerator(unsigned seed) : chance_(seed) {}

  std::string program(int count) {
    std::string text = "#include <stdio.h>\n#include <string.h>\n#define W 272\n";
    std::vector<std::string> names;
    for (int at = 0; at < count; ++at) {
      names.push_back(fmt::format("nest{}", at));
      text += function(names.back());
    }
    return text +
           fmt::format("static Nest *const nests[] = {{{}}};\n", fmt::join(names, ", "))
               .insert(0, "typedef void Nest(int, int, int, int, void *, void *, void *, double *);\n") +
           driver;
  }

private:
  using Indices = std::vector<std::string>;

  static constexpr const char* driver = R"(#define ROOM (W * (W + 4))
static double start[4 * ROOM], pool[4 * ROOM];
int main(void) {
  /* Three sizes, the length of a row, and where the second and third arrays start. */
  static const int runs[][6] = {
      {67, 35, 41, W, ROOM, 2 * ROOM}, {9, 261, 11, W, ROOM, 2 * ROOM}, {10, 9, 261, W, ROOM, 2 * ROOM},
      {19, 19, 19, W, 0, 2 * ROOM},    {19, 18, 17, W, W + 1, 3},       {17, 18, 19, 5, ROOM, 2 * ROOM},
      {0, 3, 3, W, ROOM, 2 * ROOM},    {3, 0, 1, W, ROOM, 2 * ROOM},    {2, 2, 2, W, ROOM, 2 * ROOM}};
  for (unsigned at = 0; at < 4 * ROOM; at++) start[at] = (at * 2654435761u >> 8) / 16777216.0;
  for (unsigned nest = 0; nest < sizeof nests / sizeof *nests; nest++)
    for (unsigned run = 0; run < sizeof runs / sizeof *runs; run++) {
      const int *r = runs[run];
      unsigned long hash = 0, bits;
      memcpy(pool, start, sizeof pool);
      nests[nest](r[0], r[1], r[2], r[3], pool, pool + r[4], pool + r[5], pool + 3 * ROOM);
      for (unsigned at = 0; at < 4 * ROOM; at++) {
        memcpy(&bits, pool + at, sizeof bits);
        hash += bits * (2 * at + 1);
      }
      printf("nest%u run %u %lx\n", nest, run, hash);
    }
  return 0;
}
)";

  bool one_in(unsigned count) { return chance_() % count == 0; }
  std::string pick(const std::vector<std::string>& choices) { return choices[chance_() % choices.size()]; }

  std::string subscript(const std::string& index) {
    return one_in(wildness_) ? pick({index + " + 1", index + " + 2", "1"}) : index;
  }

  std::string element(const std::string& array, const std::string& row, const std::string& column) {
    const std::string first = subscript(row);
    const std::string second = subscript(column);
    return flat_ ? fmt::format("{}[({}) * ld + {}]", array, first, second)
                 : fmt::format("{}[{}][{}]", array, first, second);
  }

  std::string any_element(const std::string& array, const Indices& indices) {
    Indices order = indices;
    std::swap(order.front(), order[chance_() % order.size()]);
    std::swap(order.back(), order[chance_() % order.size()]);
    return element(array, order.front(), order.back());
  }

  std::string operand(const Indices& indices) {
    return any_element(one_in(wildness_) ? "a" : pick({"b", "c"}), indices);
  }

  /// Values stay between 0 and 1, and depend on the order of the updates.
  std::string update(const std::string& target, const Indices& indices) {
    const std::string first = operand(indices);
    return fmt::format("{0} = {0} * 0.99 + 0.01 * {1} * {2};\n", target, first, operand(indices));
  }

  std::string target(const Indices& indices) {
    if (one_in(6))
      return fmt::format("v[{}]", subscript(pick(indices)));
    return one_in(wildness_)
               ? any_element(pick({"a", "b"}), indices)
               : element("a", indices.front(),
                         indices[indices.size() > 1 && indices[1] == "j" ? 1 : indices.size() - 1]);
  }

  std::string statement(const Indices& indices) {
    const std::string written = target(indices);
    if (one_in(8)) {
      const std::string read = operand(indices);
      return fmt::format("t = {};\n{} = t * t;\n", read, written);
    }
    if (one_in(12))
      return fmt::format("{} = t;\n", written);
    const std::string test = one_in(8) ? fmt::format("if ({} > 0.5)\n", operand(indices)) : "";
    return test + update(written, indices);
  }

  std::string header(const std::string& index, const Indices& outer) {
    std::string first = one_in(4) ? "1" : "0";
    std::string limit = index == "i" ? "n" : index == "j" ? "m" : "l";
    if (!outer.empty() && one_in(4))
      (one_in(2) ? first : limit) = pick(outer) + pick({"", " + 1"});
    if (one_in(12) && type_ != "unsigned " && type_ != "size_t ")
      return fmt::format("for ({0}{1} = {3} - 1; {1} >= {2}; {1}--) {{\n", type_, index, first, limit);
    const std::string test = one_in(6) ? "<=" : "<";
    return fmt::format("for ({0}{1} = {2}; {1} {3} {4}; {1}{5}) {{\n", type_, index, first, test, limit,
                       one_in(14) ? " += 2" : "++");
  }

  std::string loop(Indices indices) {
    std::string index = indices.empty() ? "i" : pick({"j", "k"});
    if (indices.size() == 2)
      index = indices[1] == "j" ? "k" : "j";
    std::string text = header(index, indices);
    indices.push_back(index);
    if (indices.size() == 3 || (indices.size() == 2 && one_in(3)))
      return text + statement(indices) + (one_in(4) ? statement(indices) : "") + "}\n";
    if (indices.size() == 2 && one_in(4)) {
      const bool sums = one_in(2);
      const std::string inner = index == "j" ? "k" : "j";
      text += fmt::format("{} = {};\n", pick({"double s", "t"}), operand(indices));
      const std::string scalar = text.rfind("double s") != std::string::npos ? "s" : "t";
      text += header(inner, indices);
      const Indices all{indices[0], indices[1], inner};
      if (sums) {
        text += update(scalar, all);
        return text + fmt::format("}}\n{} = {}{};\n}}\n", target(indices), scalar, one_in(2) ? " * 0.5" : "");
      }
      const std::string written = target(all);
      return text +
             fmt::format("{0} = {0} * 0.99 + 0.01 * {1} * {2};\n}}\n}}\n", written, scalar, operand(all));
    }
    for (const char kind : pick({"L", "L", "SL", "LS", "SLS", "LL"}))
      text += kind == 'L' ? loop(indices) : statement(indices);
    return text + "}\n";
  }

  /// A pass over rows, such as fusion may join with the next.
  std::string sweep() {
    std::string text = header("i", {});
    text += header("j", {});
    const std::string written = element(pick({"a", "b"}), "i", "j");
    const std::string read = element(pick({"a", "b", "c"}), "i", "j");
    return text + fmt::format("{0} = ({0} + {1}) * 0.5;\n}}\n}}\n", written, read);
  }

  std::string function(const std::string& name) {
    flat_ = one_in(2);
    wildness_ = one_in(2) ? 4 : 16;
    type_ = pick({"", "", "int ", "int ", "long ", "unsigned ", "size_t "});
    const bool sweeps = one_in(5);
    std::string body = sweeps ? sweep() : loop({});
    for (int more = 0; sweeps && more < 2; ++more)
      body += sweep();
    if (one_in(12))
      body += pick({"v[0] = t;\n", "v[0] = j;\n"});
    return fmt::format("void {}(int n, int m, int l, int ld, void *x, void *y, void *z, double *v) {{\n"
                       "double {};\nint i = 0, j = 0, k = 0;\ndouble t = 0.5;\n{}}}\n",
                       name, flat_ ? "*a = x, *b = y, *c = z" : "(*a)[W] = x, (*b)[W] = y, (*c)[W] = z",
                       body);
  }

  std::mt19937 chance_;
  bool flat_ = false;
  unsigned wildness_ = 1; ///< One access in this many is out of the ordinary.
  std::string type_;      ///< What declares the indices in their headers.
};

} // namespace acclimate::targets
