/* What looks like scratch, but can't be given to each thread. */
#include "case.h"
static long grid[ROWS][COLS], a[COLS], b[COLS], c[COLS], d[COLS], *kept[ROWS], *heap;
static void load_counted(int row) {
  static int calls;
  calls++;
  a[0] = grid[row][0] + calls;
}
static long remembered(int row, int recall) {
  static long seen[ROWS];
  d[0] = recall ? seen[row] : row;
  seen[row] = d[0] + 1;
  return d[0];
}
int main(void) {
  fill(&grid[0][0], ROWS * COLS, 1);
  heap = filled(COLS, 2);
  for (int i = 0; i < ROWS; i++) { // expect: serial
    load_counted(i);
    grid[i][1] = a[0];
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial "write different parts"
    for (int j = 0; j < COLS - i % COLS; j++)
      b[j] = grid[i][j];
    grid[i][2] = b[0];
  }
  show(b, COLS);
  for (int i = 0; i < ROWS; i++) { // expect: serial "its address"
    c[0] = grid[i][0];
    grid[i][3] = c[0];
    kept[i] = c;
  }
  show(kept[0], 1);
  for (int i = 0; i < ROWS; i++) // expect: serial "static `seen`"
    grid[i][6] = remembered(i, 0);
  grid[0][7] = remembered(5, 1);
  long* alias = d + 1;
  for (int i = 0; i < ROWS; i++) { // expect: serial "leads to it too"
    d[1] = grid[i][0];
    grid[i][4] = alias[0];
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial
    for (int j = 0; j < 4; j++) {
      heap[j] = grid[i][j];
      grid[i][j] = heap[(j + 1) % 4];
    }
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial
    if (grid[i][0] % 2 == 0)
      heap[0] = grid[i][1];
    grid[i][5] = heap[0];
  }
  show(&grid[0][0], ROWS * COLS);
}
