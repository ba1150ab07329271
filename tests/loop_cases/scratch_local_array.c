/* Scratch space declared above the loop. */
#include "case.h"
static long grid[ROWS][COLS];
static void square(long *line, int n) {
  for (int j = 0; j < n; j++)
    line[j] = line[j] * line[j] % 1009;
}
int main(void) {
  long line[COLS], kept[COLS], partial[COLS];
  struct { long x, y; } point;
  fill(&grid[0][0], ROWS * COLS, 1);
  fill(partial, COLS, 2);
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    line[0] = grid[i][0];
    for (int j = 1; j < COLS; j++) // expect: serial
      line[j] = (line[j - 1] + grid[i][j]) % 1009;
    square(line, COLS);
    for (int j = 0; j < COLS; j++) { // expect: parallel
      point.x = line[COLS - 1 - j];
      point.y = j;
      grid[i][j] = point.x + point.y;
    }
  }
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    for (int j = 0; j < COLS; j++)
      kept[j] = grid[i][j];
    grid[i][0] = kept[i % COLS];
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial
    for (int j = 0; j < COLS; j++)
      if (grid[i][j] % 2)
        partial[j] = grid[i][j];
    grid[i][1] = partial[7];
  }
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    long *own = malloc(COLS * sizeof(long));
    memcpy(own, grid[i], sizeof grid[i]);
    for (int j = 0; j < COLS; j++)
      grid[i][j] = own[COLS - 1 - j];
    free(own);
  }
  show(kept, COLS);
  show(&grid[0][0], ROWS * COLS);
}
