/* y = A × x, with A in compressed sparse rows. `fill` makes the two inputs that have a structure.
 */
#include <abba.h>

#define ARGUMENTS                                                            \
    ABBA_SIZE(rows, .max = 1 << 20), ABBA_SIZE(cols, .max = 1 << 30),        \
        ABBA_SIZE(per_row, .max = 1000), ABBA_IN(int32_t, starts, rows + 1), \
        ABBA_IN(int32_t, columns, rows *per_row),                            \
        ABBA_IN(double, values, rows *per_row, .pattern = ABBA_UNIFORM),     \
        ABBA_IN(double, x, cols, .pattern = ABBA_UNIFORM),                   \
        ABBA_OUT(double, y, rows, .relative = 1e-12)

/* A row has from none to twice per_row entries. */
static void fill(const abba_call *call, int buffer) {
    ABBA_NAMES(ARGUMENTS);
    int32_t *made = call->buffers[buffer];
    for (int64_t i = 0; i < call->layout.elements[buffer]; i++) {
        int64_t random = (int64_t)(abba_random(call->seed + buffer, i) >> 1);
        if (made == columns)
            made[i] = (int32_t)(random % cols);
        else
            made[i] = (int32_t)(i * per_row + (i % rows ? random % (per_row + 1) : 0));
    }
}

static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    for (int64_t row = 0; row < rows; row++) {
        y[row] = 0;
        for (int32_t k = starts[row]; k < starts[row + 1]; k++)
            y[row] += values[k] * x[columns[k]];
    }
}

ABBA_KERNEL(spmv, (ARGUMENTS), .fill = fill, .model = model, .flops = "2 * rows * per_row") {
#pragma omp parallel for if (rows > 10000)
    for (int64_t row = 0; row < rows; row++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t i = starts[row]; i < starts[row + 1]; i++)
            sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}
ABBA_MODULE();
