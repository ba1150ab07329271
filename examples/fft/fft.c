/* Lets a wave packet spread in a periodic box, by solving the free Schroedinger equation with 3-D Fourier transforms.
 *
 * Each line of the grid is gathered into a scratch buffer in bit-reversed order, transformed there and put back.
 *
 * usage: fft [POINTS_PER_SIDE [STEPS]]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846
#define MOST_POINTS 256
#define TIME_STEP 5e-5

struct complex_number {
    double re, im;
};

static struct complex_number root[MOST_POINTS / 2];
static int reversed[MOST_POINTS];

static struct complex_number times(struct complex_number a, struct complex_number b)
{
    struct complex_number product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

static void prepare_tables(int n)
{
    for (int k = 0; k < n / 2; k++) {
        root[k].re = cos(2 * PI * k / n);
        root[k].im = sin(2 * PI * k / n);
    }
    for (int k = 1; k < n; k++)
        reversed[k] = reversed[k / 2] / 2 + k % 2 * (n / 2);
}

static void butterflies(int n, int sign, struct complex_number *line)
{
    for (int half = 1; half < n; half *= 2) {
        for (int k = 0; k < half; k++) {
            struct complex_number twiddle = root[k * (n / (2 * half))];
            twiddle.im *= sign;
            for (int low = k; low < n; low += 2 * half) {
                struct complex_number turned = times(twiddle, line[low + half]);
                line[low + half].re = line[low].re - turned.re;
                line[low + half].im = line[low].im - turned.im;
                line[low].re += turned.re;
                line[low].im += turned.im;
            }
        }
    }
}

/* Transforms every line along one axis. The three strides are those of the two other axes, then its own. */
static void transform_axis(int n, int sign, int plane_stride, int row_stride, int stride, struct complex_number *grid)
{
    struct complex_number line[MOST_POINTS];
    for (int plane = 0; plane < n; plane++) {
        for (int row = 0; row < n; row++) {
            struct complex_number *start = grid + plane * plane_stride + row * row_stride;
            for (int k = 0; k < n; k++)
                line[reversed[k]] = start[k * stride];
            butterflies(n, sign, line);
            for (int k = 0; k < n; k++)
                start[k * stride] = line[k];
        }
    }
}

static void transform(int n, int sign, struct complex_number *grid)
{
    transform_axis(n, sign, n * n, n, 1, grid);
    transform_axis(n, sign, n * n, 1, n, grid);
    transform_axis(n, sign, n, 1, n * n, grid);
}

static double squared_distance(int n, int point)
{
    double x = (double)(point / (n * n)) / n - 0.5;
    double y = (double)(point / n % n) / n - 0.5;
    double z = (double)(point % n) / n - 0.5;
    return x * x + y * y + z * z;
}

/* Turns each wave by the phase that it gains in `time`. The factor also undoes the scaling of the transforms. */
static void evolve(int n, double time, const struct complex_number *spectrum, struct complex_number *wave)
{
    struct complex_number turn[MOST_POINTS];
    for (int k = 0; k < n; k++) {
        double number = 2 * PI * (k < n / 2 ? k : k - n);
        turn[k].re = cos(0.5 * number * number * time) / n;
        turn[k].im = -sin(0.5 * number * number * time) / n;
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                wave[(i * n + j) * n + k] = times(spectrum[(i * n + j) * n + k], times(times(turn[i], turn[j]), turn[k]));
}

static double width_of(int n, const struct complex_number *wave)
{
    double mass = 0, moment = 0;
    for (int point = 0; point < n * n * n; point++) {
        double density = wave[point].re * wave[point].re + wave[point].im * wave[point].im;
        mass += density;
        moment += density * squared_distance(n, point);
    }
    return sqrt(moment / mass / 3);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 64;
    int steps = argc > 2 ? atoi(argv[2]) : 80;
    if (n < 2 || n > MOST_POINTS || (n & (n - 1)) != 0 || steps < 1) {
        fprintf(stderr, "usage: fft [POINTS_PER_SIDE (a power of two, 2 to %d) [STEPS]]\n", MOST_POINTS);
        return 2;
    }

    struct complex_number *spectrum = calloc(n * n * n, sizeof *spectrum);
    struct complex_number *wave = calloc(n * n * n, sizeof *wave);
    if (!spectrum || !wave) {
        fprintf(stderr, "fft: out of memory\n");
        return 1;
    }

    const double width = 0.06;
    for (int point = 0; point < n * n * n; point++)
        spectrum[point].re = exp(-squared_distance(n, point) / (4 * width * width));
    prepare_tables(n);
    transform(n, -1, spectrum);

    for (int step = 1; step <= steps; step++) {
        double time = step * TIME_STEP;
        evolve(n, time, spectrum, wave);
        transform(n, 1, wave);
        if (step % 10 == 0 || step == steps)
            printf("step %3d  width %.6e  in open space %.6e\n", step, width_of(n, wave), hypot(width, time / (2 * width)));
    }

    free(spectrum);
    free(wave);
    return 0;
}
