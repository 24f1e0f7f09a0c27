/* out[col] = the sum over row of a(row, col): along the contiguous axis. tensor/contract.c
 * argues the tolerance. */
#include "row_reduction/op.h"
#include "tensor/contract.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_sums(parameters, parameters[MATRIX_COLS], layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[ROW_REDUCTION_A];
    int64_t rows = call->parameters[MATRIX_ROWS];
    reference_sums(a + first * rows, count, rows, rows, 1, expected, tolerance);
}

ABBA_OPERATOR(.name = "row_reduction", .summary = "the sum of each column",
              .parameters = MATRIX_PARAMETERS, .buffers = {SUMMED_INPUT("a"), FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
