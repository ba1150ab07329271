/* Scratch that is allocated once, used in a callee, and read after the loop. */
#include "case.h"
static long grid[ROWS][COLS], *line, (*pairs)[2];
static int width;
static void load(int row);
static void smooth(int rows) {
  for (int i = 0; i < rows; i++) { // expect: guarded
    load(i);
    for (int j = 0; j < width; j++) {
      pairs[j][0] = line[j];
      pairs[j][1] = line[width - 1 - j];
    }
    for (int j = 1; j < width; j++)
      grid[i][j] = (pairs[j - 1][0] + 3 * pairs[j][1]) % 1009;
  }
}
static void load(int row) {
  for (int j = 0; j < width; j++)
    line[j] = grid[row][j] + row;
}
void flattened(long* out, long* work, int n, int m) {
  for (int k = 0; k < ROWS; k++) { // expect: guarded
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        work[i * m + j] = grid[k][i] + j;
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++)
        out[k] = (out[k] * 3 + work[i * m + j]) % 1009;
  }
}
static void ragged(void) {
  long* own = malloc(ROWS * sizeof *own);
  if (!own)
    return;
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    if (grid[i][0] % 3 == 0)
      continue;
    for (int j = 0; j <= i; j++)
      own[j] = grid[i][j % COLS];
    for (int j = 0; j <= i; j++)
      grid[i][1] += own[i - j] * j;
  }
  free(own);
}
int main(void) {
  line = filled(COLS, 2);
  pairs = (long(*)[2])filled(2 * COLS, 3);
  fill(&grid[0][0], ROWS * COLS, 1);
  width = COLS - 2;
  smooth(ROWS);
  smooth(0);
  show(line, COLS);
  show(pairs[0], 2 * COLS);
  long *out = filled(ROWS, 4), *work = filled(ROWS + 30, 5);
  flattened(out, work, 5, 6);
  flattened(work, work + 3, 5, 6);
  show(out, ROWS);
  show(work, ROWS + 30);
  ragged();
  show(&grid[0][0], ROWS * COLS);
}
