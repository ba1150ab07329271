/* Unsigned arithmetic is fine until it wraps. */
#include "case.h"
void copy(long *out, const long *in, size_t rows, size_t cols) {
  for (size_t i = 0; i < rows; i++) // expect: guarded
    for (size_t j = 0; j < cols; j++) // expect: guarded
      out[i * cols + j] = in[j * rows + i];
}
void tile(long *a, unsigned rows, unsigned cols) {
  for (unsigned i = 0; i < rows; i++) // expect: parallel
    for (unsigned j = 0; j < cols; j++)
      a[i * cols + j] += i;
}
int main(void) {
  long *a = filled(N, 1), *b = filled(N, 2);
  size_t unbounded = (size_t)-1;
  copy(a, b, ROWS, COLS);
  tile(a, ROWS, COLS);
  for (unsigned i = 1; i < N; i++) // expect: serial
    a[i] = (a[i + 0xFFFFFFFFu] + i) % 1009;
  for (unsigned i = 0; i < N; i++) // expect: serial
    a[i * 0x80000000u * 2] += i % 3 * a[5];
  for (size_t i = 0; i < N; i++) // expect: never-unguarded
    if (i < unbounded)
      b[0] = b[0] * 3 % 1009 + 1;
  for (size_t i = 0; i < 100; i++) // expect: serial
    if (!(i - 50 < 1000))
      b[1] = b[1] * 3 % 1009 + 1;
  for (size_t i = N - 1; i > 0; i--) // expect: parallel
    b[i] += a[i - 1];
  for (int i = 0; i < 50; i++) // expect: never-unguarded
    for (unsigned char j = 250; j != 4; j++)
      b[i * 10 + j] = (b[i * 10 + j] * 3 + i) % 1009;
  show(a, N);
  show(b, N);
}
