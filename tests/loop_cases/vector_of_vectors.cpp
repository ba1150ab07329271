// Vectors of vectors are arrays of row pointers.
#include "case.h"
#include <vector>
using Matrix = std::vector<std::vector<long>>;
static void blur(Matrix& out, const Matrix& in) {
  for (std::size_t i = 1; i < in.size() - 1; i++) // expect: guarded
    for (std::size_t j = 0; j < in[i].size(); j++)
      out[i][j] = (in[i - 1][j] + in[i + 1][j]) % 1009;
}
int main() {
  Matrix a(ROWS, std::vector<long>(COLS)), b = a;
  for (int i = 0; i < ROWS; i++) // expect: parallel
    for (int j = 0; j < COLS; j++)
      a[i][j] = i * j % 1009;
  for (auto& row : a) // expect: parallel
    for (long& cell : row)
      cell += 3;
  blur(b, a);
  blur(a, a);
  for (int i = 1; i < ROWS; i++) // expect: serial
    for (int j = 0; j < COLS; j++)
      b[i][j] += b[i - 1][j] % 7;
  for (int i = 0; i < ROWS; i++)
    show(a[i].data(), COLS), show(b[i].data(), COLS);
}
