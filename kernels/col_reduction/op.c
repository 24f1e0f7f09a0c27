/* out[row] = the sum over col of a(row, col): along the strided axis. tensor/contract.c argues
 * the tolerance. */
#include "col_reduction/op.h"
#include "tensor/contract.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_sums(parameters, parameters[MATRIX_ROWS], layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[COL_REDUCTION_A];
    int64_t rows = call->parameters[MATRIX_ROWS], cols = call->parameters[MATRIX_COLS];
    reference_sums(a + first, count, 1, cols, rows, expected, tolerance);
}

ABBA_OPERATOR(.name = "col_reduction", .summary = "the sum of each row",
              .parameters = MATRIX_PARAMETERS, .buffers = {SUMMED_INPUT("a"), FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
