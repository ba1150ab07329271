/* An extreme that nothing improves on keeps its start, and there are many ways to write one. */
#include "case.h"
#include <math.h>
static long larger(long x, long y) { return x > y ? x : y; }
int main(void) {
  long *a = filled(N, 1), odd = 0, high = 0;
  double nearest = INFINITY, widest = 0, count = 0;
  float farthest = -INFINITY;
  for (int i = 0; i < N; i++) // expect: parallel
    if (a[i] > 5000) {
      nearest = fmin(nearest, a[i]);
      if (a[i] * 0.5f > farthest)
        farthest = a[i] * 0.5f;
    }
  for (int i = 1; i < N; i++) { // expect: parallel
    if (a[i] % 2 && a[i] > odd)
      odd = a[i];
    high = larger(high, a[i] - i);
    widest = fmax(fmax(widest, a[i] * 0.5), a[i - 1] * 0.25);
    count++;
  }
  double worst = 0;
  for (int i = 0; i < N; i++) { // expect: parallel
    const double residual = i < N / 2 ? a[i] : NAN;
    worst = worst > residual ? worst : residual;
  }
  printf("%d\n", worst != worst);
  printf("%g %g %ld %ld %g %g\n", nearest, farthest, odd, high, widest, count);
}
