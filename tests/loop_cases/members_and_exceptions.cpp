/* A static member can't be copied for each thread, and a handler may read a temporary. */
#include "case.h"
struct Tally {
  static long count;
  void add(const long *a) {
    for (int i = 0; i < N; ++i) // expect: serial "count"
      count += a[i];
  }
};
long Tally::count;
static long latest;
struct Snapshot {
  long value = latest;
};
static void fail() { throw 1; }
int main() {
  long *a = filled(N, 1), t = 0;
  Tally().add(a);
  try {
    for (int i = 0; i < N; ++i) { // expect: parallel
      t = a[i];
      a[i] = t + 1;
    }
    fail();
    t = 0;
  } catch (int) {
    printf("%ld\n", t);
  }
  for (int i = 0; i < N; ++i) { // expect: parallel
    latest = a[i];
    a[i] = latest + 1;
  }
  printf("%ld %ld\n", Tally::count, Snapshot().value);
}
