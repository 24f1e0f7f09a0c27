/* out[0] = the sum of every element of a. tensor/contract.c argues the tolerance. */
#include "full_reduction/op.h"
#include "tensor/contract.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_sums(parameters, 1, layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[FULL_REDUCTION_A];
    (void)first;
    reference_sums(a, count, 0, matrix_elements(call->parameters), 1, expected, tolerance);
}

ABBA_OPERATOR(.name = "full_reduction", .summary = "the sum of a matrix",
              .parameters = MATRIX_PARAMETERS, .buffers = {SUMMED_INPUT("a"), FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
