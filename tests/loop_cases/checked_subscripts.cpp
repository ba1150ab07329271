/* An exception can't leave a thread, so `at` keeps a loop in order where one may be caught. */
#include "case.h"
#include <stdexcept>
#include <vector>
int main() {
  std::vector<long> a(N);
  try {
    for (int i = 0; i < N + 9; ++i) // expect: serial "`at`"
      a.at(i) = i;
  } catch (const std::out_of_range &) {
    show(a.data(), N);
  }
}
