/* Scratch that is larger than a stack, padded, live after the loop, or a scalar that callees share. */
#include "case.h"
#include <string.h>
enum { HUGE_SIZE = 1 << 21 };
static long grid[ROWS][COLS], huge[HUGE_SIZE], padded[COLS + 2], counts[8], last[COLS], factor;
static int j;
static void count(int row) {
  memset(counts, 0, sizeof counts);
  for (j = 0; j < COLS; j++)
    counts[grid[row][j] & 7]++;
}
static void choose(int row) { factor = grid[row][0] % 5; }
static long scaled(long value) { return value * factor; }
static long twice_scaled(long value) { return scaled(scaled(value)); }
static long weighted(int row) {
  int k;
  static long first[COLS], second[COLS];
  for (k = 0; k < COLS; k++)
    first[k] = second[COLS - 1 - k] = grid[row][k];
  return first[3] * second[3] % 1009 + (long)sizeof first;
}
static long* ragged;
static void masked(int cols) {
  for (int i = 0; i < ROWS; i++) { // expect: guarded
    if (grid[i][0] % 2)
      continue;
    for (int k = 0; k < cols; k++)
      ragged[k] = grid[i][k];
    for (int k = 1; k < cols; k++)
      grid[i][k] = ragged[k - 1];
  }
}
int main(void) {
  fill(&grid[0][0], ROWS * COLS, 1);
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    for (int k = 0; k < COLS; k++)
      huge[k * 1000] = grid[i][k];
    for (int k = 0; k < COLS; k++)
      grid[i][k] = huge[(COLS - 1 - k) * 1000] + 1;
  }
  padded[0] = 7;
  padded[COLS + 1] = 9;
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    for (int k = 0; k < COLS; k++)
      padded[k + 1] = grid[i][k];
    for (int k = 0; k < COLS; k++)
      grid[i][k] = (padded[k] + padded[k + 2]) % 1009;
  }
  for (int i = 0; i < ROWS; i++) // expect: parallel
    count(i), grid[i][0] = counts[3] + counts[7];
  show(counts, 8);
  fill(last, COLS, 2);
  for (int i = ROWS - 1; i >= 0; i -= 3) { // expect: parallel
    for (int k = 1; k < COLS; k++)
      last[k] = grid[i][k];
    choose(i);
    grid[i][2] = twice_scaled(last[5]) + factor;
  }
  for (int i = 0; i < ROWS; i++) // expect: parallel
    grid[i][4] = weighted(i);
  ragged = malloc(COLS * sizeof *ragged);
  masked(COLS), masked(COLS / 2);
  free(ragged);
  show(last, COLS);
  show(&factor, 1);
  show(&grid[0][0], ROWS * COLS);
}
