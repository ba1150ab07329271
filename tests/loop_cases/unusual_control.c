/* Values that reach their readers by a long jump, a goto, a type or errno. */
#include "case.h"
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#define UNROLLED _Pragma("GCC unroll 4")
static jmp_buf back;
static long last;
static double roots[N];
static void fail(void) { longjmp(back, 1); }
static void far(long *a) {
  if (setjmp(back)) {
    printf("%ld\n", last);
    return;
  }
  for (int i = 0; i < N; i++) { // expect: parallel
    last = a[i];
    a[i] = last + 1;
  }
  fail();
  last = 0;
}
static void again(long *a, int n) {
  int round = 0;
start:
  n++;
  if (round)
    goto skip;
  int k = n;
skip:
  for (int i = 0; i < 1000; i++) // expect: never-unguarded
    a[i + n] = a[i + k] + 1;
  if (!round++)
    goto start;
}
static long visit(int outermost);
static void accumulate(long *total) {
  for (int i = 0; i < N; i++) // expect: serial
    *total = *total * 3 % 1001 + i + visit(0);
}
static long visit(int outermost) {
  long own = 0;
  if (outermost)
    accumulate(&own);
  return own;
}
static void take_roots(const long *a) {
  for (int i = 0; i < N; i++) // expect: serial "errno"
    roots[i] = sqrt(i == N - 1 ? -1 : a[i]);
}
int main(void) {
  long *a = filled(N, 1), width = 1;
  far(a);
  printf("%ld\n", visit(1));
  again(a, 1);
  for (int i = 0; i < N; i++) { // expect: parallel
    width = a[i] % 5 + 2;
    a[i] += width;
  }
  printf("%ld\n", *(long *)((long(*)[width])a + 1));
  UNROLLED
  for (int i = 0; i < N; i++) // expect: serial "_Pragma"
    a[i] += 1;
  for (int i = 0; i < N / 2; i++) // expect: serial
    a[2 * i] = a[i];
  show(a, N);
}
int checked(const long *a) {
  errno = 0;
  take_roots(a);
  return errno;
}
