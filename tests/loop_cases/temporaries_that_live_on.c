/* A private copy is right only if nothing reads the original afterwards. */
#include "case.h"
static long last, spare;
int i, j;
static void report(void) { printf("%ld\n", last); }
static void work(long *a) {
  for (i = 0; i < ROWS; i++) // expect: parallel
    for (j = 0; j < COLS; j++) {
      spare = a[i * COLS + j] + j;
      a[i * COLS + j] = spare * spare % 1009;
    }
  for (i = 0; i < N; i++) { // expect: parallel
    last = a[i] + 1;
    a[i] = last * 2;
  }
}
int main(void) {
  long *a = filled(N, 1), t = 0, seen = 0, *watch = &seen, carried = 3;
  work(a);
  report();
  for (int round = 0; round < 3; round++) {
    printf("%ld\n", t);
    for (int k = 0; k < N; k++) { // expect: parallel
      t = a[k] + round;
      a[k] = t % 1009;
    }
  }
  for (int k = 0; k < N; k++) { // expect: parallel
    seen = a[k];
    a[k] = seen + 1;
  }
  for (int k = 0; k < N; k++) { // expect: serial "`carried`"
    if (a[k] % 2)
      carried = a[k];
    a[k] = carried;
  }
  for (int k = 0; k < N; k++) { // expect: serial "`t`"
    if (a[k] % 2)
      continue;
    t = a[k];
  }
  printf("%ld %ld\n", *watch, t);
  show(a, N);
}
