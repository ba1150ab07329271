/* Arrays of row pointers are safe only if the rows are apart. */
#include "case.h"
static long** matrix(int rows, int cols, long seed) {
  long** m = malloc(rows * sizeof *m);
  for (int i = 0; i < rows; i++)
    m[i] = filled(cols, seed + i);
  return m;
}
void blur(long** out, long** in, int rows, int cols) {
  for (int i = 1; i < rows - 1; i++) // expect: guarded "no row"
    for (int j = 1; j < cols - 1; j++)
      out[i][j] = (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]) % 1009;
}
void product(long** c, long** a, long** b, int n) {
  for (int i = 0; i < n; i++) // expect: guarded
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] = (c[i][j] + a[i][k] * b[k][j]) % 1009;
}
void jagged(long** m, const int* length, long* sums, int rows) {
  for (int i = 0; i < rows; i++) { // expect: guarded
    long* row = m[i];
    sums[i] = 0;
    for (int j = 0; j < length[i]; j++)
      if (row[j] % 2 == 0)
        sums[i] += row[j] += i;
  }
}
void carried(long** m, int rows, int cols) {
  for (int i = 1; i < rows; i++) // expect: serial "m[i - 1][j]"
    for (int j = 0; j < cols; j++) // expect: parallel
      m[i][j] = (m[i][j] + m[i - 1][j]) % 1009;
}
void advancing(long** m, int rows) {
  for (int i = 0; i < rows; i++) { // expect: serial
    m[i] = m[0] + 1;
    m[i][0] += i;
  }
}
static void show_rows(long** m) {
  for (int i = 0; i < ROWS; i++)
    show(m[i], COLS);
}
int main(void) {
  long **a = matrix(ROWS, COLS, 1), **b = matrix(ROWS, COLS, 2), **c = matrix(ROWS, COLS, 3);
  long *same[ROWS], *overlapping[ROWS], *block = filled(ROWS * COLS, 4), *sums = filled(ROWS, 5);
  int length[ROWS];
  for (int i = 0; i < ROWS; i++) {
    same[i] = a[i / 2 * 7 % ROWS];
    overlapping[i] = block + i * (COLS - 5);
    length[i] = i % COLS;
  }
  blur(b, a, ROWS, COLS);
  blur(a, a, ROWS, COLS);
  blur(same, b, ROWS, COLS);
  blur(overlapping, b, ROWS, COLS);
  blur(NULL, NULL, ROWS, 0);
  product(c, a, b, COLS);
  product(b, a, b, COLS);
  product(c, c, b, COLS);
  jagged(a, length, sums, ROWS);
  jagged(same, length, sums, ROWS);
  jagged(b, length, b[COLS - 1], COLS);
  carried(c, ROWS, COLS);
  show_rows(a), show_rows(b), show_rows(c), show(block, ROWS * COLS), show(sums, ROWS);
  advancing(same, 3);
}
