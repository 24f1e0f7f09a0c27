/* out[i, j] = Σ input[i + s, j + t] · kernel[s, t] over s < p and t < q
 *
 * input is rows × cols, kernel is p × q and out is (rows − p + 1) × (cols − q + 1), all
 * column-major. The kernel is not flipped and the input is not padded. */
#include "convolution/op.h"
#include "support/products.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    int64_t rows = parameters[CONVOLUTION_ROWS];
    int64_t cols = parameters[CONVOLUTION_COLS];
    int64_t p = parameters[CONVOLUTION_P];
    int64_t q = parameters[CONVOLUTION_Q];
    if (p > rows || q > cols)
        return "the kernel must fit in the input: p <= rows and q <= cols";
    layout->elements[CONVOLUTION_INPUT] = abba_times(rows, cols);
    layout->elements[CONVOLUTION_KERNEL] = abba_times(p, q);
    layout->elements[CONVOLUTION_OUT] = abba_times(rows - p + 1, cols - q + 1);
    double outputs = (double)(rows - p + 1) * (double)(cols - q + 1);
    double taps = (double)p * (double)q;
    layout->work = (abba_work){.items = 2 * taps * outputs,
                               .bytes_read = sizeof(float) * ((double)rows * (double)cols + taps),
                               .bytes_written = sizeof(float) * outputs,
                               .flops = 2 * taps * outputs};
    layout->line = rows - p + 1;
    layout->reference_cost = abba_times(p, q);
    return NULL;
}

static void add_column(const abba_call *call, int64_t row, int64_t column, int64_t count,
                       double *sums, double *magnitudes) {
    const float *input = call->buffers[CONVOLUTION_INPUT];
    const float *kernel = call->buffers[CONVOLUTION_KERNEL];
    int64_t rows = call->parameters[CONVOLUTION_ROWS];
    int64_t p = call->parameters[CONVOLUTION_P];
    for (int64_t t = 0; t < call->parameters[CONVOLUTION_Q]; t++)
        for (int64_t s = 0; s < p; s++)
            products_add(input + row + s + (column + t) * rows, kernel[s + t * p], count, sums,
                         magnitudes);
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    products_reference(call, add_column, first, count, expected, tolerance);
}

ABBA_OPERATOR(.name = "convolution", .summary = "a p × q kernel slid over a matrix, unpadded",
              .parameters = {{.name = "rows", .min = 1, .largest_in_a_check = 200},
                             {.name = "cols", .min = 1},
                             {.name = "p", .min = 1, .largest_in_a_check = 20},
                             {.name = "q", .min = 1, .largest_in_a_check = 12}},
              .buffers = {PRODUCTS_INPUT("input"),
                          PRODUCTS_INPUT("kernel"),
                          {.name = "out", .role = ABBA_OUTPUT}},
              .describe = describe, .reference = reference, .fill = products_fill);
