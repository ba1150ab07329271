/* Temporaries that a macro, a switch or an inner loop is sure to set. */
#include "case.h"
#define SET(x, value) do { x = (value); } while (0)
long rows(long *a, int n, int m) {
  long t = -1;
  int j = -2;
  for (int i = 0; i < n; i++) { // expect: guarded
    for (j = 0; j < m; j++)
      t = a[i * COLS + j] + 1;
    a[i * COLS] = t;
  }
  return t + j;
}
int main(void) {
  long *a = filled(N, 1), t = 0, u = 0;
  for (int i = 0; i < N; i++) { // expect: parallel
    SET(t, a[i] + 1);
    switch (t % 3) {
    case 0: u = 4; break;
    case 1:
    default: u = 5;
    }
    a[i] = t * u;
  }
  for (int i = 0; i < N; i++) { // expect: serial "`u`"
    switch (a[i] % 3) {
    case 0: u = i; break;
    case 1: break;
    default: u = 5;
    }
    a[i] += u;
  }
  for (int i = 0; i < N; i++) { // expect: serial "`t`"
    do {
      if (a[i] % 2)
        break;
      t = i;
    } while (0);
    a[i] += t;
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial "`t`"
    for (int j = 0; j < a[i] % 2; j++)
      t = i;
    a[N - 1 - i] += t;
  }
  for (int first = 0; first < N; first += 64) // expect: parallel
    for (int i = first; i < first + 64 && i < N; i++)
      a[i] += first;
  printf("%ld\n", rows(a, ROWS, COLS));
  printf("%ld\n", rows(a, ROWS, 0));
  show(a, N);
}
