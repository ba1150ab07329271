/* OpenMP works out the number of iterations in the index's own type. */
#include "case.h"
long steps(int n, int step) {
  long sum = 0;
  for (int i = 0; i < n; i += step) // expect: guarded
    sum += i + 1;
  return sum;
}
long up_to(long n) {
  long sum = 0;
  for (int i = 0; i < n; i++) // expect: guarded
    sum += i + 1;
  return sum;
}
int main(void) {
  long sum = 0;
  for (int i = -2000000000; i < 2000000000; i += 1000) // expect: serial "number of iterations"
    sum += i % 7;
  printf("%ld %ld %ld\n", sum, steps(2000000000, 1000000000), steps(N, 3));
  printf("%ld %ld\n", up_to(5 - (1L << 32)), up_to(N));
}
