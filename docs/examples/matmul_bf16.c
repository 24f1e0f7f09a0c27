/* c = a × b in bf16, summed in float. A reference is asked for only a sample of a large output. */
#include <abba.h>
#include <math.h>

#define ARGUMENTS                                                                                  \
    ABBA_SIZE(m), ABBA_SIZE(n), ABBA_SIZE(k), ABBA_IN(abba_bf16, a, m *k, .pattern = ABBA_NORMAL), \
        ABBA_IN(abba_bf16, b, k *n, .pattern = ABBA_NORMAL), ABBA_OUT(abba_bf16, c, m *n)

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    ABBA_NAMES(ARGUMENTS);
    (void)buffer; /* there is one output */
    for (int64_t i = 0; i < count; i++) {
        int64_t row = (first + i) / n, column = (first + i) % n;
        double sum = 0, magnitudes = 0;
        for (int64_t t = 0; t < k; t++) {
            double term =
                (double)abba_from_bf16(a[row * k + t]) * abba_from_bf16(b[t * n + column]);
            sum += term;
            magnitudes += fabs(term);
        }
        expected[i] = sum;
        /* The rounding to bf16, and that of each addition. */
        tolerance[i] = 0x1p-8 * fabs(sum) + 0x1p-23 * (double)k * magnitudes;
    }
}

ABBA_KERNEL(matmul_bf16, (ARGUMENTS), .reference = reference, .flops = "2 * m * n * k") {
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++) {
            float total = 0;
            for (int64_t t = 0; t < k; t++)
                total += abba_from_bf16(a[i * k + t]) * abba_from_bf16(b[t * n + j]);
            c[i * n + j] = abba_to_bf16(total);
        }
}
ABBA_MODULE();
