/* Subscripts of an array of arrays are compared one by one, once each is known to be in range. */
#include "case.h"
static long cube[12][ROWS][COLS], square[COLS][COLS];
void sweep(int depth, int rows, int cols) {
  for (int j = 0; j < rows; j++) // expect: guarded "COLS >= cols"
    for (int k = 1; k < depth; k++) // expect: serial
      for (int i = 0; i < cols; i++)
        cube[k][j][i] = (cube[k][j][i] + cube[k - 1][j][i]) % 1009;
}
void mirror(int n) {
  for (int i = 0; i < n; i++) { // expect: guarded
    square[i][i] = 1;
    for (int j = i + 1; j < n; j++)
      square[j][i] = square[i][j] += j;
  }
}
int main(void) {
  fill(cube[0][0], 12 * ROWS * COLS, 1);
  fill(square[0], COLS * COLS, 2);
  sweep(12, ROWS, COLS);
  mirror(COLS);
  show(cube[0][0], 12 * ROWS * COLS);
  show(square[0], COLS * COLS);
}
