/* Threads don't share the rounding mode. */
#include "case.h"
#include <fenv.h>
#include <math.h>
int main(void) {
  long *a = filled(N, 1);
  for (int i = 0; i < N; i++) // expect: parallel
    a[i] += 1;
  fesetround(FE_UPWARD);
  for (int i = 0; i < N; i++) // expect: serial "fenv"
    a[i] = lrint(a[i] + 0.25);
  show(a, N);
}
