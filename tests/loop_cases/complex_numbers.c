/* C's complex numbers, and the parts of one as places. */
#include "case.h"
#include <complex.h>
static double complex z[N];
int main(void) {
  long *a = filled(N, 1);
  double complex t, running = 1;
  for (int i = 0; i < N; i++) { // expect: parallel
    t = a[i] + i * I;
    z[i] = conj(t) * t + cexp(0 * t);
    __imag__ z[i] = __real__(t + 1);
  }
  for (int i = 1; i < N; i++) // expect: parallel
    __real__ z[i] += __imag__ z[i - 1];
  for (int i = 1; i < N; i++) // expect: serial
    __real__ z[i] += creal(z[i - 1]);
  for (int i = 0; i < N; i++) // expect: serial "`running`"
    z[i] += running *= I;
  for (int i = 0; i < N; i++) // expect: parallel
    a[i] = (long)(creal(z[i]) + cimag(z[i]));
  for (int i = 0; i < N; i++) // expect: parallel "reduction"
    running += a[i] * I + 1;
  printf("%.0f %.0f\n", creal(running), cimag(running));
  show(a, N);
}
