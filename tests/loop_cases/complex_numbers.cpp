/* Complex arithmetic only reads its operands. */
#include "case.h"
#include <complex>
#include <vector>
using Complex = std::complex<double>;
using namespace std::complex_literals;
void turn(std::vector<Complex> &out, const std::vector<Complex> &in, Complex by) {
  for (std::size_t i = 0; i < in.size(); ++i) // expect: guarded
    out[i] = std::conj(in[i]) * by - 2.0;
}
int main() {
  long *a = filled(N, 1);
  std::vector<Complex> z(N), w(N);
  Complex t, half, running = 1;
  for (int i = 0; i < N; ++i) // expect: parallel
    z[i] = Complex(a[i], i) + 1i;
  for (int i = 0; i < N; ++i) { // expect: parallel
    t = z[i];
    t *= t;
    w[i] += -t / 2.0;
    w[i].imag(t.real());
  }
  for (int i = 0; i < N; ++i) // expect: parallel
    a[i] = std::lround(std::abs(std::exp(Complex(0, i)) * std::polar(1.0 * a[i], 0.5)));
  for (int i = 0; i < N / 2; ++i) { // expect: parallel
    const Complex even = z[i], odd = z[i + N / 2];
    z[i] = even + odd;
    z[i + N / 2] = even - odd;
  }
  for (int i = 0; i < N; ++i) // expect: serial "`running`"
    w[i] += running *= 1i;
  for (int i = 0; i < N; ++i) { // expect: serial
    half.real(a[i]);
    z[i] += half;
    half.imag(i);
  }
  Complex sum = 5, partial;
  for (int i = 0; i < N; ++i) { // expect: parallel "reduction"
    sum += z[i] * 1i;
    sum -= 2.0;
  }
  for (int i = 0; i < N; ++i) { // expect: serial
    partial += z[i];
    w[i] += partial.real();
  }
  printf("%.0f %.0f\n", sum.real(), sum.imag());
  double *parts = reinterpret_cast<double *>(z.data());
  for (int i = 0; i < N - 1; ++i) // expect: never-unguarded
    parts[2 * i + 2] = z[i].real() + 1;
  turn(w, z, 1i);
  turn(z, z, 2);
  for (int i = 0; i < N; ++i) // expect: parallel
    a[i] += static_cast<long>(z[i].real() + std::imag(w[i]));
  show(a, N);
}
