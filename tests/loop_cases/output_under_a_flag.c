/* Output that a flag turns on keeps its order when it is on. */
#include "case.h"
#include <assert.h>
static void work(long *a, int verbose) {
  for (int i = 0; i < 200; i++) { // expect: guarded
    assert(a[i] >= 0);
    a[i] += i;
    if (verbose)
      printf("%ld\n", a[i]);
  }
}
int main(void) {
  long *a = filled(N, 1);
  work(a, 0);
  work(a, 1);
  show(a, N);
}
