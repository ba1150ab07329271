/* Solves Poisson's equation on the unit cube by Jacobi sweeps.
 *
 * The source term is chosen so that the exact solution is known, and the program reports how far it has come.
 *
 * usage: poisson [POINTS_PER_SIDE [SWEEPS]]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846
#define AT(i, j, k) (((i) * n + (j)) * n + (k))

static double exact_solution(double x, double y, double z)
{
    return sin(PI * x) * sin(2 * PI * y) * sin(3 * PI * z);
}

static void fill_source(int n, double h, double *source)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                source[AT(i, j, k)] = 14 * PI * PI * exact_solution(i * h, j * h, k * h);
}

/* Writes the next approximation, and returns the sum of the squared changes. */
static double sweep(int n, double h, const double *source, const double *old, double *next)
{
    double change = 0;
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            for (int k = 1; k < n - 1; k++) {
                double around = old[AT(i - 1, j, k)] + old[AT(i + 1, j, k)]
                              + old[AT(i, j - 1, k)] + old[AT(i, j + 1, k)]
                              + old[AT(i, j, k - 1)] + old[AT(i, j, k + 1)];
                double value = (around + h * h * source[AT(i, j, k)]) * (1.0 / 6);
                double step = value - old[AT(i, j, k)];
                change += step * step;
                next[AT(i, j, k)] = value;
            }
        }
    }
    return change;
}

static double largest_error(int n, double h, const double *solution)
{
    double largest = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            for (int k = 0; k < n; k++) {
                double error = fabs(solution[AT(i, j, k)] - exact_solution(i * h, j * h, k * h));
                if (error > largest)
                    largest = error;
            }
        }
    }
    return largest;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 96;
    int sweeps = argc > 2 ? atoi(argv[2]) : 1200;
    if (n < 3 || n > 1024 || sweeps < 1) {
        fprintf(stderr, "usage: poisson [POINTS_PER_SIDE (3 to 1024) [SWEEPS]]\n");
        return 2;
    }

    size_t points = (size_t)n * n * n;
    double h = 1.0 / (n - 1);
    double *source = calloc(points, sizeof *source);
    double *old = calloc(points, sizeof *old);
    double *next = calloc(points, sizeof *next);
    if (!source || !old || !next) {
        fprintf(stderr, "poisson: out of memory\n");
        return 1;
    }

    fill_source(n, h, source);
    for (int count = 1; count <= sweeps; count++) {
        double change = sweep(n, h, source, old, next);
        double *newest = next;
        next = old;
        old = newest;
        if (count % 200 == 0 || count == sweeps)
            printf("sweep %5d  change %.6e\n", count, sqrt(change / points));
    }
    printf("largest error %.6e\n", largest_error(n, h, old));

    free(source);
    free(old);
    free(next);
    return 0;
}
