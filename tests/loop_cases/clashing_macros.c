/* The user's macros have the names of OpenMP's words, and a directive hides in a macro. */
#include "case.h"
#define max 500
#define private static
#define a0 broken
#define PARALLEL _Pragma("omp parallel for")
private long highest;
void bump(long *out, const long *in, int n) {
  long t;
  for (int i = 0; i < n; i++) { // expect: guarded
    t = in[i] % max;
    out[i] = t + 1;
  }
}
int main(void) {
  long *a = filled(N, 1), *b = filled(N, 2);
  bump(a, b, N);
  for (int i = 0; i < max; i++) // expect: parallel
    if (a[i] > highest)
      highest = a[i];
  PARALLEL
  for (int i = 1; i < N; i++) // expect: serial
    a[i] = (a[i] + a[i - 1]) % 1009;
  printf("%ld\n", highest);
  show(a, N);
}
