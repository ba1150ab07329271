/* A vector that an iteration makes is its own, unless it takes over another's elements. */
#include "case.h"
#include <utility>
#include <vector>
using Numbers = std::vector<long>;
static long made;
struct Ticket {
  long number = made++;
};
static Numbers doubled(Numbers items) {
  for (long &x : items)
    x *= 2;
  return items;
}
static void append(Numbers &items, long x) { items.push_back(x); }
int main() {
  Numbers a(ROWS * COLS), sums(ROWS), shared(COLS, 1), grown;
  fill(a.data(), ROWS * COLS, 1);
  for (int i = 0; i < ROWS; ++i) { // expect: parallel
    Numbers line(COLS), odd, weights{1, 2, i};
    for (int j = 0; j < COLS; ++j)
      line[j] = a[i * COLS + j];
    for (long x : line)
      if (x % 2)
        odd.push_back(x);
    odd.resize(COLS, 3);
    sums[i] = odd[5] + line.back() * weights[2];
  }
  for (int i = 0; i < ROWS; ++i) { // expect: parallel
    const Numbers row(a.begin() + i * COLS, a.begin() + (i + 1) * COLS);
    Numbers copy = shared;
    copy[0] = i;
    sums[i] += doubled(row)[i % COLS] + copy[0];
  }
  for (int i = 1; i < ROWS; ++i) { // expect: never-unguarded
    const Numbers before = sums;
    sums[i] += before[i - 1] % 5;
  }
  for (int i = 1; i < ROWS; ++i) { // expect: serial
    const Numbers before(sums.begin() + i - 1, sums.begin() + i);
    sums[i] += before[0] % 5;
  }
  for (int i = 0; i < ROWS; ++i) { // expect: serial
    Numbers taken = std::move(shared);
    sums[i] += taken.size();
  }
  for (int i = 0; i < ROWS; ++i) { // expect: serial
    Numbers &same = sums;
    same[0] = same[0] * 3 % 1009 + i;
  }
  for (int i = 0; i < ROWS; ++i) { // expect: serial
    std::vector<long *> places{&sums[1]};
    *places[0] = *places[0] * 3 % 1009 + i;
  }
  for (int i = 0; i < ROWS; ++i) { // expect: serial
    std::vector<Ticket> tickets(2);
    sums[i] += tickets[1].number;
  }
  for (int i = 0; i < ROWS; ++i) // expect: serial "push_back"
    append(grown, sums[i]);
  show(grown.data(), ROWS);
}
