/* References, methods and templates; a template is safe only if every instantiation is. */
#include "case.h"
#include <algorithm>
#include <array>
#include <vector>
class Grid {
public:
  Grid(int rows, int cols) : rows_(rows), cols_(cols), cells_(rows * cols) { fill(cells_.data(), rows * cols, 1); }
  long &at(int i, int j) { return cells_[i * cols_ + j]; }
  void scale() {
    for (int i = 0; i < rows_; ++i) // expect: parallel
      for (int j = 0; j < cols_; ++j)
        at(i, j) = at(i, j) * 3 + i;
  }
  void print() const { show(cells_.data(), rows_ * cols_); }

private:
  int rows_, cols_;
  std::vector<long> cells_;
};
struct Shape {
  virtual long area(long x) { return x + ++calls; }
  long calls = 0;
};
template <int Distance> void shift(long *a) {
  for (int i = 0; i < N - 1; ++i) // expect: serial
    a[i] = a[i + Distance] + 1;
}
template <typename T> T total(const std::vector<T> &items) {
  T sum = 0;
  for (const T &item : items) // expect: parallel
    sum += item;
  return sum;
}
void add(std::vector<long> &out, const std::vector<long> &in, long &changes) {
  for (std::size_t i = 0; i < out.size(); ++i) // expect: guarded
    out[i] += in[i];
  for (std::size_t i = 0; i < out.size(); ++i) // expect: serial "`changes`"
    changes = changes * 3 % 1009 + out[i];
}
int main() {
  Grid grid(ROWS, COLS);
  std::vector<long> a(N), b(N, 2);
  std::array<long, 100> small{};
  Shape shape, *any = &shape;
  long changes = 0, highest = 0;
  fill(a.data(), N, 1);
  grid.scale();
  shift<0>(a.data());
  shift<1>(a.data());
  add(a, b, changes);
  add(a, a, changes);
  for (int i = 0; i < N; ++i) // expect: serial "virtual"
    a[i] = any->area(a[i]);
  for (int i = 0; i < N; ++i) // expect: parallel
    highest = std::max(highest, a[i]);
  for (std::size_t i = 0; i < small.size(); ++i) // expect: parallel
    small[i] = std::min(a[i], 500L);
  const auto next = [&](long x) { return x + changes++; };
  for (int i = 0; i < N; ++i) // expect: serial "`changes`"
    a[i] = next(a[i]);
  printf("%ld %d %ld %ld\n", total(a), total(std::vector<int>(N, 3)), changes, highest);
  show(small.data(), 100);
  grid.print();
}
