// A default argument names the original, and a clone must leave the rest of its line alone.
#include "case.h"
static long out[ROWS], line[4];
namespace { long other[4]; long twice(int i) { other[0] = i; return other[0] * 2; } }
static long ends(const long* cells = line) { return cells[0] + cells[3]; }
static void load(int i) {
  for (int j = 0; j < 4; j++)
    line[j] = i + j;
}
int main() {
  for (int i = 0; i < ROWS; i++) { // expect: serial "default argument"
    load(i);
    out[i] = ends();
  }
  for (int i = 0; i < ROWS; i++) // expect: parallel
    out[i] += twice(i);
  show(out, ROWS);
}
