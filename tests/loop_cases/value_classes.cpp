/* Constructors, operators and accessors are calls like any other, with all that they do on the side. */
#include "case.h"
#include <utility>
#include <vector>
struct Vec3 {
  long x = 0, y = 0, z = 0;
  Vec3() = default;
  Vec3(long x, long y, long z) : x(x), y(y), z(z) {}
  Vec3 operator+(const Vec3 &other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3 &operator+=(const Vec3 &other) { return *this = *this + other; }
  friend Vec3 operator*(long by, Vec3 v) { return Vec3(by * v.x, by * v.y, by * v.z); }
};
class Matrix {
public:
  Matrix(int rows, int cols) : rows_(rows), cols_(cols), cells_(rows * cols) {}
  long &operator()(int i, int j) { return cells_[i * cols_ + j]; }
  long operator()(int i, int j) const { return cells_[i * cols_ + j]; }
  long counted(int i, int j) const { return (*this)(i, j) + reads_++; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }
  long *data() { return cells_.data(); }

private:
  int rows_, cols_;
  std::vector<long> cells_;
  mutable long reads_ = 0;
};
static long made, ended;
struct Ticket {
  long number;
  Ticket() : number(made++) {}
};
struct Scope {
  ~Scope() { ++ended; }
};
struct Window {
  long cells[N + 1];
  long *next;
  explicit Window(int skip) : cells(), next(cells + skip) {}
};
void add(Matrix &out, const Matrix &in) {
  for (int i = 0; i < out.rows(); ++i) // expect: parallel
    for (int j = 0; j < out.cols(); ++j)
      out(i, j) += in(i, j);
}
static std::pair<long, long> split(long x) { return {x / 10, x % 10}; }
int main() {
  long *a = filled(N, 1);
  std::vector<Vec3> at(N), speed(N);
  const Vec3 pull(0, 0, -9);
  Matrix m(ROWS, COLS), n(ROWS, COLS);
  fill(m.data(), ROWS * COLS, 2);
  for (int i = 0; i < N; ++i) { // expect: parallel
    Vec3 force;
    force += Vec3(a[i], i, 1) + pull;
    speed[i] += 2 * force;
    at[i] = at[i] + speed[i];
  }
  for (int i = 0; i < ROWS; ++i) { // expect: parallel
    Matrix block(2, COLS);
    for (int j = 0; j < COLS; ++j)
      block(1, j) = m(i, j);
    for (int j = 0; j < COLS; ++j)
      n(i, j) = block(1, COLS - 1 - j);
  }
  for (int i = 0; i < N; ++i) { // expect: parallel
    const auto [tens, ones] = split(a[i]);
    auto &[x, y, z] = at[i];
    x += tens * ones + y + z;
  }
  for (auto &[x, y, z] : speed) // expect: parallel
    x += y * z;
  for (int i = 1; i < N; ++i) { // expect: serial
    auto &[x, y, z] = at[i - 1];
    at[i].x += x % 7;
  }
  const auto [high, low] = split(a[5]);
  for (int i = 0; i < N; ++i) // expect: serial "structured binding"
    a[i] += high * low + at[i].x + speed[i].x;
  for (int i = 0; i < ROWS; ++i) // expect: serial "reads_"
    n(i, 0) = m.counted(i, 0);
  for (int i = 0; i < N; ++i) // expect: serial "made"
    a[i] += Ticket().number;
  for (int i = 0; i < N; ++i) { // expect: serial "destructor"
    Scope scope;
    a[i] += ended;
  }
  static Window window(1);
  Window own = Window(1);
  for (int i = 0; i < N; ++i) // expect: never-unguarded
    window.next[i] = window.cells[i] + 1;
  for (int i = 0; i < N; ++i) // expect: never-unguarded
    own.next[i] = own.cells[i] + 1;
  add(n, m);
  add(n, n);
  printf("%ld %ld\n", window.cells[N], own.cells[N]);
  show(a, N);
  show(n.data(), ROWS * COLS);
}
