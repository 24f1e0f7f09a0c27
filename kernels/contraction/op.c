/* out[i, j] = Σ a[i, l] · b[l, j] over l < k
 *
 * a is m × k, b is k × n and out is m × n, all column-major. */
#include "contraction/op.h"
#include "support/products.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    int64_t m = parameters[CONTRACTION_M];
    int64_t k = parameters[CONTRACTION_K];
    int64_t n = parameters[CONTRACTION_N];
    layout->elements[CONTRACTION_A] = abba_times(m, k);
    layout->elements[CONTRACTION_B] = abba_times(k, n);
    layout->elements[CONTRACTION_OUT] = abba_times(m, n);
    double outputs = (double)m * (double)n;
    double flops = 2 * outputs * (double)k;
    layout->work = (abba_work){.items = flops,
                               .bytes_read = sizeof(float) * ((double)m + (double)n) * (double)k,
                               .bytes_written = sizeof(float) * outputs,
                               .flops = flops};
    layout->line = m;
    layout->reference_cost = k;
    return NULL;
}

static void add_column(const abba_call *call, int64_t row, int64_t column, int64_t count,
                       double *sums, double *magnitudes) {
    const float *a = call->buffers[CONTRACTION_A];
    const float *b = call->buffers[CONTRACTION_B];
    int64_t m = call->parameters[CONTRACTION_M];
    int64_t k = call->parameters[CONTRACTION_K];
    for (int64_t l = 0; l < k; l++)
        products_add(a + row + l * m, b[l + column * k], count, sums, magnitudes);
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    products_reference(call, add_column, first, count, expected, tolerance);
}

ABBA_OPERATOR(.name = "contraction", .summary = "the product of an m × k and a k × n matrix",
              .parameters = {{.name = "m", .min = 1, .largest_in_a_check = 150},
                             {.name = "k", .min = 1},
                             {.name = "n", .min = 1}},
              .buffers = {PRODUCTS_INPUT("a"),
                          PRODUCTS_INPUT("b"),
                          {.name = "out", .role = ABBA_OUTPUT}},
              .describe = describe, .reference = reference, .fill = products_fill);
