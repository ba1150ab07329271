/* A vector allocates through the program's own `operator new`, if it has one. */
#include "case.h"
#include <vector>
static long allocations;
/* Weak, since ThreadSanitizer has its own. */
__attribute__((weak)) void *operator new(std::size_t bytes) { return ++allocations, malloc(bytes); }
__attribute__((weak)) void operator delete(void *memory) noexcept { free(memory); }
int main() {
  long *a = filled(N, 1);
  for (int i = 0; i < N; ++i) { // expect: serial "operator new"
    std::vector<long> few(3, a[i]);
    a[i] = few[2] + 1;
  }
  show(a, N);
}
