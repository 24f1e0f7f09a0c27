/* out = 3.14 a + 2.7 b.
 *
 * A term is rounded at most three times (its constant, the product, the sum), by half an ulp
 * each. The tolerance is 2 ulps of the terms' magnitudes, since the terms may cancel. */
#include "coeff_wise/op.h"
#include "tensor/contract.h"

#include <math.h>

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_element_wise(parameters, 2, 3, layout);
    layout->work.items = layout->work.flops;
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[COEFF_WISE_A];
    const float *b = call->buffers[COEFF_WISE_B];
    for (int64_t i = 0; i < count; i++) {
        double left = 3.14 * a[first + i], right = 2.7 * b[first + i];
        expected[i] = left + right;
        tolerance[i] = ulp_tolerance(2, fabs(left) + fabs(right));
    }
}

ABBA_OPERATOR(.name = "coeff_wise", .summary = "3.14 a + 2.7 b", .parameters = MATRIX_PARAMETERS,
              .buffers = {SUMMED_INPUT("a"), SUMMED_INPUT("b"), FLOAT_OUTPUT}, .describe = describe,
              .reference = reference);
