/* An inner subscript can leave its row. */
#include "case.h"
static long m[ROWS][COLS];
void scale(int width) {
  for (int i = 0; i < ROWS - 1; i++) // expect: guarded
    for (int j = 0; j < width; j++)
      m[i][j] = m[i][j] * 3 % 1009;
}
void mirror(long *a, int n) {
  for (int i = 0; i < n; i++) // expect: parallel
    for (int j = 0; j < n; j++) // expect: never-unguarded
      a[i * n + j] += a[i * n + n - 1 - j] % 7;
}
void padded(long *a, int n) {
  for (int i = 1; i <= n; i++) // expect: parallel
    for (int j = 1; j <= n; j++) // expect: serial
      a[i * (n + 2) + j] = (a[i * (n + 2) + j - 1] + i) % 1009;
}
void eliminate(long *a, int n) {
  for (int k = 0; k < n; k++) // expect: serial
    for (int i = k + 1; i < n; i++) // expect: parallel
      for (int j = k + 1; j < n; j++) // expect: parallel
        a[i * n + j] = (a[i * n + j] + a[i * n + k] * a[k * n + j]) % 1009;
}
void paths(long *d, int n) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) // expect: serial
      for (int j = 0; j < n; j++)
        d[i * n + j] = (d[i * n + k] + d[k * n + j]) % 1009;
}
int main(void) {
  long *flat = filled(N, 1);
  fill(&m[0][0], ROWS * COLS, 1);
  scale(COLS);
  mirror(flat, 50);
  padded(flat, 50);
  eliminate(flat, 50);
  paths(flat, 20);
  for (int i = 1; i < 100; i++) // expect: serial
    for (int j = 0; j < 100; j++)
      flat[i * 100 + j] += flat[i * 100 + j - 1] % 3;
  show(&m[0][0], ROWS * COLS);
  show(flat, N);
}
