/* A softmax in place, which must also be right for infinities, NaNs, zeros and the largest floats.
 */
#include <abba.h>
#include <math.h>

static void softmax(float *x, size_t n) {
    float top = -INFINITY, total = 0;
    for (size_t i = 0; i < n; i++)
        top = fmaxf(top, x[i]);
    for (size_t i = 0; i < n; i++)
        total += x[i] = expf(x[i] - top);
    for (size_t i = 0; i < n; i++)
        x[i] /= total;
}

#define ARGUMENTS                                                                           \
    ABBA_SIZE(n), ABBA_INOUT(float, x, n, .low = -10, .high = 10, .domain = ABBA_ANY_VALUE, \
                             .absolute = 1e-37, .relative = 1e-4)

/* -∞ masks an element. A NaN, +∞, or nothing but -∞ makes every result a NaN. */
static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    double most = -INFINITY, sum = 0;
    for (int64_t k = 0; k < n; k++)
        most = fmax(most, x[k]);
    for (int64_t k = 0; k < n; k++)
        sum += exp(x[k] - most);
    for (int64_t k = 0; k < n; k++)
        x[k] = (float)(exp(x[k] - most) / sum);
}

ABBA_KERNEL(softmax, (ARGUMENTS), .model = model, .items = "n") {
    softmax(x, n);
}
ABBA_MODULE();
