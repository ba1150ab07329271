/* What a callee does counts as the loop's own. */
#include "case.h"
static long calls, scale = 3;
static int k;
static long counted(long x) { return x + calls++; }
static long scaled(long x) { return x * scale; }
static long depth(long x) { return x < 2 ? x : 1 + depth(x / 2); }
static void set(long *cell, long x) { *cell = x; }
static void row(long *cells, int n, long x) {
  for (int j = 0; j < n; j++)
    *cells++ += x;
}
static void split(long x, long *high, long *low) {
  *high = x / 32;
  *low = x % 32;
}
static long at_index(const long *a) { return a[k]; }
int main(void) {
  long *a = filled(N, 1), *b = filled(N, 2), high, low;
  for (int i = 0; i < N; i++) // expect: serial "`calls`"
    a[i] = counted(a[i]);
  for (int i = 0; i < N; i++) // expect: parallel
    a[i] = scaled(a[i]) + depth(b[i]);
  for (int i = 0; i < N; i++) { // expect: serial "`scale`"
    a[i] = scaled(a[i]) % 1009;
    set(&scale, b[i] % 5);
  }
  for (int i = 0; i < N; i++) // expect: parallel
    set(&a[i], b[i] + a[i]);
  for (int i = 1; i < N; i++) // expect: serial "`set`"
    set(a + i, a[i - 1] % 7 + a[i]);
  for (int i = 0; i < ROWS; i++) // expect: parallel
    row(a + i * COLS, COLS, i);
  for (int i = 0; i < ROWS; i++) // expect: serial
    row(a + i * COLS, COLS + 1, a[i * COLS] % 3);
  for (int i = 0; i < N; i++) { // expect: parallel
    split(a[i], &high, &low);
    b[i] = high * low;
  }
  for (k = 0; k < N; k++) // expect: serial
    b[k] += at_index(a);
  for (int i = 0; i < ROWS; i++) // expect: parallel
    memcpy(a + i * COLS, b + i * COLS, COLS * sizeof(long));
  for (int i = 0; i < ROWS; i++) // expect: serial
    memmove(a + i * COLS + 1, a + i * COLS, COLS * sizeof(long));
  show(a, N);
  show(b, N);
}
