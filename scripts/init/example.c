/* example: y[i] is the mean of x[i], x[i + 1] and x[i + 2]. Put your own code in kernel(). */
#include <abba.h>

static void kernel(float *y, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++)
        y[i] = (x[i] + x[i + 1] + x[i + 2]) / 3;
}

/* The suite gives n. x has n + 2 seeded values, and y must be right to within 1e-6. */
#define ARGUMENTS ABBA_SIZE(n), ABBA_IN(float, x, n + 2), ABBA_OUT(float, y, n, .absolute = 1e-6)

/* Optional: without a model, the two sides' outputs are compared with each other. */
static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    for (int64_t k = 0; k < n; k++)
        y[k] = (float)(((double)x[k] + x[k + 1] + x[k + 2]) / 3.0);
}

ABBA_KERNEL(example, (ARGUMENTS), .model = model, .items = "n") {
    kernel(y, x, n);
}
ABBA_MODULE();
