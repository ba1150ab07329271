/* Product, extremes, bitwise operations and a count. */
#include "case.h"
#include <math.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int main(void) {
  long *a = filled(N, 1), low = 5000, high = -1, all = -1, any = 0, odd = 0;
  unsigned long product = 1;
  double peak = 0;
  unsigned char darkest = 255, pixels[300];
  int count = 0;
  for (int i = 0; i < N; i++) { // expect: parallel
    if (a[i] < low)
      low = a[i];
    high = MAX(high, a[i] * 2);
    product *= 2 * a[i] + 1;
    all &= a[i] | 64;
    any = any | a[i];
    odd ^= a[i];
    if (a[i] % 3 == 0)
      count++;
    peak = fmax(peak, a[i] * 0.5);
  }
  for (int i = 0; i < 300; i++) // expect: parallel
    pixels[i] = a[i] | 3;
  for (int i = 0; i < 300; i++) // expect: parallel
    darkest = pixels[i] < darkest ? pixels[i] : darkest;
  printf("%ld %ld %lu %ld %ld %ld %d %.1f %d\n", low, high, product, all, any, odd, count, peak, darkest);
}
