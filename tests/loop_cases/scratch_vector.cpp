// A vector that is sized once, outside the loop, and filled anew by each iteration.
#include "case.h"
#include <vector>
static void mirror(std::vector<long>& cells, std::vector<long>& line, int rows, int cols) {
  for (int i = 0; i < rows; i++) { // expect: guarded
    for (int j = 0; j < cols; j++)
      line[j] = cells[i * cols + j];
    for (int j = 0; j < cols; j++)
      cells[i * cols + j] = line[cols - 1 - j] + i;
  }
}
int main() {
  std::vector<long> cells(ROWS * COLS), line(COLS + 1, 5), own(COLS);
  fill(cells.data(), ROWS * COLS, 1);
  mirror(cells, line, ROWS, COLS);
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    for (int j = 0; j < COLS; j++)
      own[j] = cells[i * COLS + j] * 2;
    cells[i * COLS] = own[3] + own[COLS - 1];
  }
  show(line.data(), COLS + 1);
  show(cells.data(), ROWS * COLS);
}
