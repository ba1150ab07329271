/* When a guard fails, the loop may read what its previous run left behind. */
#include "case.h"
static void rows(long *a, int m) {
  static long t, line[COLS];
  for (int i = 0; i < ROWS; i++) { // expect: guarded
    for (int j = 0; j < m; j++)
      t = a[i * COLS + j];
    a[i * COLS] += t;
  }
  for (int i = 0; i < ROWS; i++) { // expect: never-unguarded
    for (int j = 0; j < m; j++)
      line[j] = a[i * COLS + j];
    a[i * COLS] += line[3];
  }
}
int main(void) {
  long *a = filled(N, 1);
  rows(a, COLS);
  rows(a, 0);
  show(a, N);
}
