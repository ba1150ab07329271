/* Sums, counts and extremes that are kept in arrays or behind pointers. */
#include "case.h"
static long grid[ROWS][COLS], bins[16], pairs[4][4], tops[COLS], *tally;
void histogram(long* counts, const long* values, int n) {
  for (int i = 0; i < n; i++) // expect: guarded "reduction"
    counts[values[i] % 50]++;
}
void column_sums(long* sums, const long* cells, int rows, int cols) {
  for (int i = 0; i < rows; i++) // expect: guarded "reduction"
    for (int j = 0; j < cols; j++)
      sums[j] = sums[j] + cells[i * cols + j];
}
void largest(long* top, const long* values, int n) {
  for (int i = 0; i < n; i++) // expect: guarded "max"
    if (values[i] > *top)
      *top = values[i];
}
void pair_forces(long* force, const long* x, int n) {
  for (int i = 0; i < n; i++) // expect: guarded "reduction"
    for (int j = i + 1; j < n; j++) {
      force[i] += x[i] - x[j];
      force[j] -= x[i] - x[j];
    }
}
void bin_reals(const long* values, int n, int count) {
  long* own = calloc(count, sizeof *own);
  for (int i = 0; i < n; i++) // expect: guarded "reduction"
    own[(int)(values[i] % 1009 / 1009.0 * count)]++;
  show(own, count);
}
void count_large(long* count, const double* values, int n) {
  for (int i = 0; i < n; i++) // expect: serial
    if (values[i] > 1e9)
      ++*count;
}
int main(void) {
  long *values = filled(N, 1), *counts = filled(50, 2), *sums = filled(COLS, 3), top = -1;
  fill(&grid[0][0], ROWS * COLS, 4);
  for (int i = 0; i < N; i++) { // expect: parallel "reduction"
    bins[values[i] & 15] += i;
    pairs[values[i] % 4][i % 4]++;
  }
  for (int i = 0; i < ROWS; i++) // expect: parallel "max"
    for (int j = 0; j < COLS; j++)
      tops[j] = grid[i][j] > tops[j] ? grid[i][j] : tops[j];
  for (int i = 0; i < N; i++) // expect: serial
    values[i] = bins[values[i] & 15]++;
  for (int i = 0; i < N; i++) // expect: serial
    bins[i % 16] = bins[(i + 1) % 16] + 1;
  for (int i = 0; i < N; i++) // expect: serial
    bins[bins[0] & 15] += 1;
  for (int i = 0; i < N; i++) { // expect: serial
    bins[i % 16] += 2;
    bins[i % 3] ^= 5;
  }
  tally = filled(20, 5);
  for (int i = 0; i < N; i++) // expect: guarded "reduction"
    tally[values[i] % 20] += i;
  show(tally, 20);
  pair_forces(sums, values, COLS);
  bin_reals(values, N, 37);
  histogram(counts, values, N);
  histogram(values, values, N);
  histogram(NULL, values, 0);
  column_sums(sums, grid[0], ROWS, COLS);
  column_sums(grid[3], grid[0], ROWS, COLS);
  largest(&top, values, N);
  largest(values + 9, values, N);
  const double small[3] = {1, 2, 3};
  count_large(NULL, small, 3);
  show(bins, 16), show(pairs[0], 16), show(tops, COLS), show(counts, 50), show(sums, COLS), show(&top, 1);
  show(values, N), show(grid[0], ROWS * COLS);
}
