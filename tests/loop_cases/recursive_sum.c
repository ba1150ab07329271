/* A recursive call has its own copies of the caller's variables, which the loop still shares. */
#include "case.h"
static long paths(int depth) {
  long sum = 1;
  for (int i = 0; i < depth; i++) // expect: parallel "reduction"
    sum += paths(i);
  return sum;
}
int main(void) { printf("%ld\n", paths(9)); }
