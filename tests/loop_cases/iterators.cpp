/* An iterator is a pointer: it counts, subscripts and overlaps like one. */
#include "case.h"
#include <array>
#include <iterator>
#include <list>
#include <vector>
using Numbers = std::vector<long>;
void twice(Numbers::const_iterator first, Numbers::const_iterator last, Numbers::iterator out) {
  for (long k = 0; k < last - first; ++k) // expect: guarded
    out[k] = first[k] * 2 % 1009;
}
template <typename Iterator> void raise(Iterator first, Iterator last) {
  for (Iterator it = first; it != last; ++it) // expect: parallel
    *it += 1;
}
template <typename Iterator> void lower(Iterator first, Iterator last) {
  for (Iterator it = first; it != last; ++it) // expect: serial
    *it -= 1;
}
struct Point {
  long x, y;
};
int main() {
  Numbers a(N), b(N);
  std::vector<Point> points(N);
  std::array<long, 500> small{};
  std::list<long> chain(10, 1);
  long sum = 0;
  fill(a.data(), N, 1);
  for (auto it = a.begin(); it != a.end(); ++it) // expect: parallel
    *it = *it * 3 + (it - a.begin());
  for (Numbers::const_iterator it = a.begin(); it < a.end(); it += 2) // expect: parallel
    sum += it[0] * it[1];
  for (auto it = points.begin(); it != points.end(); it++) // expect: parallel
    it->x = a[std::distance(points.begin(), it)];
  for (auto it = std::begin(small); it != std::end(small); ++it) // expect: parallel
    *it = a.front() + a.back();
  Numbers::iterator kept;
  for (kept = b.begin(); kept != b.end() - 5; ++kept) // expect: serial "declare it in the header"
    *kept = 7;
  *kept = 9;
  for (auto it = a.end() - 1; it > a.begin(); --it) // expect: parallel
    *it %= 1000;
  for (int i = 0; i < N; ++i) // expect: parallel
    b.at(i) += a.at(i);
  for (auto it = a.begin() + 1; it != a.end(); ++it) // expect: serial
    *it = (*it + *std::prev(it)) % 1009;
  for (auto it = a.begin(); it != a.end() - 1; ++it) // expect: serial
    *it = *(1 + it) + 1;
  for (int i = 0; i < N; ++i) // expect: serial
    a[i] = (a.front() + i + 1) % 1009;
  for (int i = 0; i < N; ++i) // expect: serial
    b.back() = (b.back() * 3 + a[i]) % 1009;
  auto out = b.begin();
  for (int i = 0; i < N; ++i) // expect: serial "`out`"
    if (a[i] % 2)
      *out++ = a[i];
  twice(a.begin(), a.end(), b.begin());
  twice(a.begin(), a.end() - 1, a.begin() + 1);
  raise(a.begin(), a.end());
  raise(b.data(), b.data() + N);
  lower(a.begin(), a.end());
  lower(chain.begin(), chain.end());
  printf("%ld %ld %ld\n", sum, points[77].x, small[499]);
  show(a.data(), N);
  show(b.data(), N);
}
