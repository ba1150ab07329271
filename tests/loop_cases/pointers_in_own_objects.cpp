/* A pointer that an iteration keeps in an object of its own still leads to shared memory. */
#include "case.h"
struct View { long *p; };
struct Made { long *p; Made(long *q) : p(q) {} long &operator[](int k) { return p[k]; } };
template <typename F> static void call(F f, int i) { f(i); }
int main() {
  long *a = filled(2 * N, 1);
  for (int i = 0; i < N; ++i) { // expect: serial
    View v{a + N - i};
    v.p[i] += 1;
  }
  for (int i = 0; i < N; ++i) { // expect: serial
    Made v(a + N - i);
    v[i] += 1;
  }
  for (int i = 0; i < N; ++i) { // expect: serial
    long *p = a + N - i;
    call([p](int k) { p[k] += 1; }, i);
  }
  for (int i = 0; i < N; ++i) // expect: serial
    Made(a + N - i)[i] += 1;
  show(a, N);
}
