/* A lambda reaches the very variables that it captured, never a thread's copies of them. */
#include "case.h"
#include <vector>
template <typename Function> static void map(long *items, Function function) {
  for (int i = 0; i < N; ++i) // expect: parallel
    items[i] = function(items[i]);
}
template <typename Function> static void repeat(Function function) {
  for (int i = 1; i < N; ++i) // expect: serial
    function(i);
}
void blend(long *out, const long *in, int n, long weight) {
  const auto one = [=](int i) { out[i] = in[i] * weight % 1009; };
  for (int i = 0; i < n; ++i) // expect: guarded
    one(i);
}
struct Field {
  std::vector<long> cells = std::vector<long>(N, 2);
  void raise(long by) {
    const auto cell = [this](int i) -> long & { return cells[i]; };
    for (int i = 0; i < N; ++i) // expect: parallel
      cell(i) += by + i;
  }
};
int main() {
  std::vector<long> a(N), b(N);
  long scale = 3, calls = 0, t = 0, line[4];
  int cols = COLS, k;
  fill(a.data(), N, 1);
  const auto scaled = [&](auto x) { return x * scale; };
  const auto cell = [&](int i, int j) -> long & { return b[i * cols + j]; };
  for (int i = 0; i < ROWS; ++i) // expect: parallel
    for (int j = 0; j < cols; ++j)
      cell(i, j) = scaled(a[i + j]);
  for (int i = 0; i < ROWS; ++i) { // expect: parallel
    const auto raise = [&](int j) { b[i * COLS + j] += i; };
    for (int j = 0; j < COLS; ++j)
      raise(j);
  }
  const auto whole = [&, scale](long more) {
    for (int i = 0; i < N; ++i) // expect: parallel
      b[i] += a[i] * scale + more;
    for (int i = 0; i < N; ++i) // expect: serial
      calls = (calls * 3 + b[i]) % 1009;
  };
  whole(1);
  auto next = [count = 0L]() mutable { return count++; };
  for (int i = 0; i < N; ++i) // expect: serial "count"
    a[i] += next();
  const auto seen = [&] { return t; };
  for (int i = 0; i < N; ++i) { // expect: serial
    t = a[i];
    b[i] += seen();
  }
  const auto current = [&] { return a[k]; };
  for (k = 0; k < N; ++k) // expect: serial
    b[k] += current();
  const auto first = [&] { return line[0]; };
  for (int i = 0; i < N; ++i) { // expect: serial
    line[0] = a[i];
    b[i] += first();
  }
  int distance = 1;
  const auto behind = [=, &a](int i) { return a[i - distance]; };
  distance = 0;
  for (int i = 1; i < N; ++i) // expect: never-unguarded
    a[i] = (behind(i) + a[i - distance]) % 1009;
  for (int i = 0; i < N - 1; ++i) { // expect: serial
    int at = i;
    const auto store = [&] { at = 0, a[at] = (a[at] * 3 + 1) % 1009; };
    store();
  }
  map(a.data(), [scale](long x) { return x * scale; });
  repeat([&](int i) { a[i] = (a[i] + a[i - 1]) % 1009; });
  blend(b.data(), b.data(), N, 3);
  blend(a.data() + 1, a.data(), N - 1, 3);
  Field field;
  field.raise(calls);
  show(field.cells.data(), N);
  show(a.data(), N);
  show(b.data(), N);
}
