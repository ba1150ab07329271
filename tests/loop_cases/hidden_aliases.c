/* Pointers that meet by way of a union, an integer, a copy of bytes, a struct or a choice. */
#include "case.h"
#include <stdint.h>
static long a[N], b[N];
static long *same(long *p) { return p; }
int main(int argc, char **argv) {
  union { long *pointer; uintptr_t bits; } punned;
  struct { long *first, *second; } pair = {a, a + 1};
  long *through_integer = (long *)((uintptr_t)a + sizeof(long)), *copied, *source = a + 1;
  long *chosen = argc > 0 ? a + 1 : b, *returned = same(a + 1);
  (void)argv;
  punned.bits = (uintptr_t)(a + 1);
  memcpy(&copied, &source, sizeof copied);
  fill(a, N, 1);
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    through_integer[i] = (a[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    punned.pointer[i] = (a[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    copied[i] = (a[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    pair.second[i] = (pair.first[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    chosen[i] = (a[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: never-unguarded
    returned[i] = (a[i] + i) % 1009;
  for (int i = 0; i < N - 1; i++) // expect: serial
    a[i] += ((unsigned char *)a)[8 * i + 8];
  show(a, N);
}
