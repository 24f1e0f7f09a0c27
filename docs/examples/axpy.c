/* In place, with a real parameter: y = a × x + y. */
#include <abba.h>

static void axpy(size_t n, float a, const float *x, float *y) {
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i];
}

#define ARGUMENTS                                                             \
    ABBA_SIZE(n), ABBA_DOUBLE(a), ABBA_IN(float, x, n, .low = -1, .high = 1), \
        ABBA_INOUT(float, y, n, .absolute = 1e-6, .ulps = 2)

static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    for (int64_t i = 0; i < n; i++)
        y[i] = (float)(a * x[i] + y[i]);
}

ABBA_KERNEL(axpy, (ARGUMENTS), .model = model, .items = "n", .flops = "2 * n") {
    axpy(n, (float)a, x, y);
}
ABBA_MODULE();
