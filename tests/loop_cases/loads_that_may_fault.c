/* A guard must not load or divide where the loop itself would not. */
#include "case.h"
typedef struct { long *cells; int size; } Buffer;
void add(long *out, const Buffer *extra, int n) {
  for (int i = 0; i < n; i++)
    if (out[i] < 0)
      out[i] += extra->cells[i];
}
void copy(Buffer *to, const Buffer *from, int n) {
  for (int i = 0; i < n; i++) // expect: guarded
    to->cells[i] = from->cells[i] + 1;
}
void spread(long *out, const long *in, int n, int parts) {
  for (int i = 0; i < n; i++) // expect: guarded
    out[i] = in[i + n / parts];
}
int main(void) {
  Buffer a = {filled(N, 1), N}, b = {filled(N, 2), N};
  add(a.cells, NULL, N);
  copy(NULL, NULL, 0);
  copy(&a, &b, N);
  spread(a.cells, b.cells, 0, 0);
  spread(a.cells, b.cells, N / 2, 2);
  show(a.cells, N);
}
