/* Each of these looks like a reduction and is not one. */
#include "case.h"
int main(void) {
  long *a = filled(N, 1), *b = filled(N, 2), s = 0, best = 0, at = 0;
  unsigned long u = 1;
  int whole = -50;
  short narrow = 0;
  for (int i = 0; i < N; i++) // expect: serial "`s`"
    s = a[i] - s;
  for (int i = 0; i < N; i++) { // expect: serial "`s`"
    s += a[i];
    b[i] = s;
  }
  for (int i = 0; i < N; i++) { // expect: serial "`u`"
    u += a[i];
    u *= 3;
  }
  for (int i = 0; i < N; i++) // expect: serial "`whole`"
    whole += a[i] % 3 - 0.75;
  for (int i = 0; i < N; i++) // expect: serial
    if (a[i] > best) {
      best = a[i];
      at = i;
    }
  for (int i = 0; i < N; i++) // expect: serial "`best`"
    if (a[i] * 2.5 > best)
      best = a[i] * 1.5;
  for (int i = 0; i < N; i++) // expect: serial "`narrow`"
    if (a[i] * 100 > narrow)
      narrow = a[i] * 100;
  for (int i = 0; i < N; i++) // expect: serial "`s`"
    if (s < 100000)
      s += a[i];
  for (int i = 0; i < N; i++) // expect: serial "`s`"
    s = (s + a[i]) % 1009;
  printf("%ld %lu %d %ld %ld %d\n", s, u, whole, best, at, narrow);
  show(b, N);
}
