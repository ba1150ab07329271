/* The array may hold the accumulator, the bound or the temporary. */
#include "case.h"
long total, limit;
void sum(const long *a, int n) {
  for (int i = 0; i < n; i++) // expect: guarded
    total += a[i];
}
void clear(long *a) {
  for (int i = 0; i < limit; i++) // expect: guarded
    a[i] = 0;
}
void shrink(long *a, const long *n) {
  for (int i = 0; i < *n; i++) // expect: guarded
    a[i] = 7;
}
int main(void) {
  long *a = filled(N, 1);
  sum(a, N);
  sum(&total, 1);
  limit = 100;
  clear(a);
  clear(&limit);
  a[200] = N;
  shrink(a, a + 200);
  printf("%ld %ld\n", total, limit);
  show(a, N);
}
