/* Distances and steps that only the run knows. */
#include "case.h"
void shift(long *a, int n, int distance) {
  for (int i = 0; i < n; i++) // expect: guarded
    a[i] = a[i + distance] + 1;
}
void every(long *a, int n, int stride) {
  for (int i = 0; i < n; i++) // expect: guarded
    a[i * stride] += i;
}
void blocks(long *a, int n, int size) {
  for (int first = 0; first < n; first += size) // expect: guarded
    for (int i = first; i < (first + size < n ? first + size : n); i++) // expect: parallel
      a[i] = a[i] * 3 % 1009;
}
int main(void) {
  long *a = filled(N, 1), *ahead = a + 1;
  int one = 1;
  shift(a, N / 2, N / 2);
  shift(a, N / 2, 3);
  shift(a, N / 2, 0);
  every(a, 100, 7);
  every(a, 100, 0);
  blocks(a, N, 64);
  for (int i = 0; i < N - 1; i++) // expect: serial "`ahead[i]`"
    ahead[i] = a[i] % 7 + i;
  for (int i = 0; i < N - 1; i++) // expect: serial
    a[i + one] += a[i] % 5;
  show(a, N);
}
