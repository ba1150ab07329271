/* A span is a pointer and a length, and owns nothing. */
#include "case.h"
#include <span>
#include <vector>
void shift(std::span<long> out, std::span<const long> in) {
  for (std::size_t i = 0; i < in.size(); ++i) // expect: guarded
    out[i] = (in[i] + 1) % 1009;
}
static void negate(std::span<long> items) {
  for (long &x : items) // expect: parallel
    x = -x;
}
static std::span<long> row_of(std::vector<long> &all, int i) { return {all.data() + i * COLS, COLS}; }
static void redirect(std::span<long> &&items, std::span<long> to) {
  items = to;
  items[0] = (items[0] * 3 + 1) % 1009;
}
struct Pair {
  std::span<long, 500> items;
  std::size_t count;
};
int main() {
  std::vector<long> a(N);
  fill(a.data(), N, 1);
  const std::span<long> all(a), tail = all.subspan(1);
  for (int i = 0; i < ROWS; ++i) { // expect: parallel
    const std::span<long> row = all.subspan(i * COLS, COLS);
    for (auto it = row.begin(); it != row.end(); ++it)
      *it += row.size() + i;
  }
  for (int i = 0; i < ROWS; ++i) // expect: parallel
    negate(row_of(a, i));
  for (int i = 0; i < ROWS; ++i) // expect: serial
    negate(all.subspan(i * COLS, COLS + 1));
  for (int i = 0; i < ROWS; ++i) // expect: serial
    negate(all.subspan(i * COLS, std::dynamic_extent));
  for (int i = 0; i < ROWS; ++i) // expect: serial
    negate(all.last(i));
  for (int i = 0; i < ROWS; ++i) { // expect: serial
    std::span<long> row = row_of(a, i);
    row = all;
    row[0] = (row[0] * 3 + i) % 1009;
  }
  for (int i = 0; i < ROWS; ++i) // expect: serial
    redirect(row_of(a, i), all);
  for (int i = 0; i < N - 1; ++i) // expect: never-unguarded
    tail[i] = (all[i] + 1) % 1009;
  const Pair pair{std::span<long, 500>(a.data(), 500), 1};
  for (std::size_t i = 0; i < pair.items.size(); ++i) // expect: never-unguarded
    a[i + pair.count] = (a[i] + 2) % 1009;
  shift(all.first(N / 2), all.last(N / 2));
  shift(tail, all.first(N - 1));
  show(a.data(), N);
}
