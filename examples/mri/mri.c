/* Forms an image from MRI samples that lie off the Cartesian grid, by the direct Fourier sum.
 *
 * The samples are those of a Gaussian blob, taken along a spiral through k-space.
 *
 * usage: mri [VOXELS_PER_SIDE [SAMPLES]]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TWO_PI 6.2831853f

struct scan {
    int count;
    float *kx, *ky, *kz;
    float *signal;
};

static float *new_array(int count)
{
    float *array = calloc(count, sizeof *array);
    if (!array) {
        fprintf(stderr, "mri: out of memory\n");
        exit(1);
    }
    return array;
}

static struct scan simulate_scan(int count)
{
    struct scan scan = {count, new_array(count), new_array(count), new_array(count), new_array(count)};
    for (int s = 0; s < count; s++) {
        double radius = 6.0 * (s + 0.5) / count;
        double height = 2 * fmod(s * 0.7548776662, 1.0) - 1;
        double angle = s * 2.3999632297;
        double across = radius * sqrt(1 - height * height);
        scan.kx[s] = across * cos(angle);
        scan.ky[s] = across * sin(angle);
        scan.kz[s] = radius * height;
        scan.signal[s] = exp(-0.1 * radius * radius) / count;
    }
    return scan;
}

static void reconstruct(const struct scan *scan, int side, float *magnitude)
{
    for (int voxel = 0; voxel < side * side * side; voxel++) {
        float x = (float)(voxel / (side * side)) / side - 0.5f;
        float y = (float)(voxel / side % side) / side - 0.5f;
        float z = (float)(voxel % side) / side - 0.5f;
        float real = 0, imaginary = 0;
        for (int s = 0; s < scan->count; s++) {
            float phase = TWO_PI * (scan->kx[s] * x + scan->ky[s] * y + scan->kz[s] * z);
            real += scan->signal[s] * cosf(phase);
            imaginary += scan->signal[s] * sinf(phase);
        }
        magnitude[voxel] = sqrtf(real * real + imaginary * imaginary);
    }
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 40;
    int samples = argc > 2 ? atoi(argv[2]) : 2048;
    if (side < 1 || side > 512 || samples < 1) {
        fprintf(stderr, "usage: mri [VOXELS_PER_SIDE (1 to 512) [SAMPLES]]\n");
        return 2;
    }

    struct scan scan = simulate_scan(samples);
    float *magnitude = new_array(side * side * side);
    reconstruct(&scan, side, magnitude);

    for (int slice = 0; slice < side; slice += 4) {
        double total = 0;
        for (int pixel = 0; pixel < side * side; pixel++)
            total += magnitude[slice * side * side + pixel];
        printf("slice %3d  mean brightness %.4e\n", slice, total / (side * side));
    }

    free(magnitude);
    free(scan.kx);
    free(scan.ky);
    free(scan.kz);
    free(scan.signal);
    return 0;
}
