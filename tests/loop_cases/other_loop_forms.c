/* Loops that threads can't share, and two less usual ones that they can. */
#include "case.h"
int main(void) {
  long *a = filled(N, 1);
  int i = 0, n = N;
  volatile long port = 0;
  while (i < N) // expect: serial "`while`"
    a[i++] += 1;
  do // expect: serial "`do`"
    a[--i] += 1;
  while (i > 0);
  for (i = 1; i < N; i *= 2) // expect: serial "header"
    a[i] += 1;
  for (i = 0; i < N; i++) // expect: serial "header"
    if (a[i] % 2)
      a[i++] = 0;
  for (i = 0; i < n; i++) // expect: serial "`n`"
    n -= a[i] % 2;
  for (i = 0; i < N; i++) // expect: serial "volatile"
    a[i] += port;
  for (i = 0; i < N; i++) { // expect: serial "goto"
    if (a[i] == 17)
      goto found;
    a[i] += 2;
  }
found:
  for (long *p = a; p < a + N; p++) // expect: parallel
    *p += 3;
  for (int k = 0; k != N; ++k) // expect: parallel
    switch (a[k] % 3) {
    case 0: a[k] += 5; break;
    case 1: continue;
    default: a[k] *= 2;
    }
  printf("%d\n", n);
  show(a, N);
}
