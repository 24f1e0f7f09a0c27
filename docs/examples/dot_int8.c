/* A dot product of int8, compared exactly, that takes only aligned multiples of 32. */
#include <abba.h>

static int32_t dot(const int8_t *a, const int8_t *b, size_t n) {
    int32_t sum = 0;
    for (size_t block = 0; block < n; block += 32)
#pragma omp simd reduction(+ : sum) aligned(a, b : 32)
        for (size_t i = block; i < block + 32; i++)
            sum += a[i] * b[i];
    return sum;
}

#define VECTOR(name) ABBA_IN(int8_t, name, n, .domain = ABBA_EXTREMES, .alignment = 32)
#define ARGUMENTS \
    ABBA_SIZE(n, .max = 65536, .multiple_of = 32), VECTOR(a), VECTOR(b), ABBA_OUT(int32_t, sum, 1)

static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    *sum = 0;
    for (int64_t k = 0; k < n; k++)
        *sum += a[k] * b[k];
}

ABBA_KERNEL(dot_int8, (ARGUMENTS), .model = model, .items = "n") {
    *sum = dot(a, b, n);
}
ABBA_MODULE();
