/* Subscripts come from data, and any caller may pass overlapping arrays. */
#include "case.h"
void product(int rows, const int *start, const int *column, const long *value, const long *x, long *y) {
  for (int i = 0; i < rows; i++) { // expect: guarded
    long sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) // expect: parallel
      sum += value[k] * x[column[k]];
    y[i] = sum % 1009;
  }
}
int main(void) {
  static int start[1001], column[N];
  long *value = filled(N, 1), *x = filled(N, 2), *y = filled(N, 3);
  for (int i = 0; i <= 1000; i++) // expect: parallel
    start[i] = i * 20;
  for (int k = 0; k < N; k++) // expect: parallel
    column[k] = value[k] % 1000;
  product(1000, start, column, value, x, y);
  product(1000, start, column, value, y, y);
  show(y, N);
}
