/* A copy has another address than the original, and stands in only for the name. */
#include "case.h"
#include <stdint.h>
struct state { long a, b; };
static struct state state;
static struct { long* cells; int at; } view;
static long out[ROWS], line[10], *line_end = line + 10, shown[4], counts[8], *kept[ROWS], copied[4];
long declared_twice[4];
int digits[3];
static long through_tag(int i) {
  struct state* own = &state;
  own->a = i;
  return own->a;
}
static long through_extern(int i) {
  extern long declared_twice[4];
  declared_twice[0] = i;
  return declared_twice[0];
}
static long* bin(int i) { return &counts[i % 8]; }
void bounded(long* work, long* end) {
  for (int i = 0; i < ROWS; i++) { // expect: serial "address"
    for (int j = 0; j < 4; j++)
      work[j] = i;
    for (int j = 0; j < end - work && j < 4; j++)
      out[i] += work[j];
  }
}
void follows_what_it_fills(int** order, long** to, long** from, int n) {
  for (int i = 0; i < n; i++) { // expect: serial
    for (int j = 0; j < n; j++)
      order[i][j] = (i + j) % n;
    for (int j = 0; j < n; j++)
      to[i][j] = from[order[i][j]][0];
  }
}
int main(void) {
  for (int i = 0; i < ROWS; i++) { // expect: serial "address"
    line[0] = i;
    out[i] = line[0] + (line_end - line);
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial "address"
    view.cells = shown;
    view.at = 0;
    shown[0] = i;
    out[i] += shown[0] + view.at;
  }
  for (int i = 0; i < ROWS; i++) { // expect: serial "address"
    long* start = copied;
    copied[0] = i;
    out[i] += copied[0];
    memcpy(&kept[i], &start, sizeof start);
  }
  for (int i = 0; i < ROWS; i++) // expect: serial "can't be copied"
    out[i] += through_tag(i);
  for (int i = 0; i < ROWS; i++) // expect: serial "can't be copied"
    out[i] += through_extern(i);
  for (int i = 0; i < N; i++) // expect: serial
    *bin(i) += 1;
  long digits[4] = {0}, *work = filled(4, 1);
  for (int i = 0; i < N; i++) // expect: parallel
    digits[0] += i % (long)(sizeof digits / sizeof digits[0]);
  const uintptr_t second = (uintptr_t)work + sizeof(long);
  for (int i = 0; i < ROWS; i++) { // expect: parallel
    work[0] = work[1] = i;
    out[i] += work[0] + work[1];
  }
  bounded(line, line + 2);
  show((long*)second, 1), show(view.cells, 1), show(kept[3], 1), show(counts, 8), show(digits, 4), show(out, ROWS);
}
