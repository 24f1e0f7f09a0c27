/* out = 1 ÷ √a + √b × b².
 *
 * Both terms are positive, so relative errors do not grow in the sum. A root from a hardware
 * estimate and one Newton step is within 4 ulps, and three roundings follow it: the tolerance is
 * 6 ulps. An estimate alone is off by hundreds.
 *
 * The greatest b is outside the domain: its term overflows, and would meet the -∞ of a = -0. */
#include "algebraic/op.h"
#include "tensor/contract.h"

#include <math.h>

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_element_wise(parameters, 2, 6, layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[ALGEBRAIC_A];
    const float *b = call->buffers[ALGEBRAIC_B];
    for (int64_t i = 0; i < count; i++) {
        double x = a[first + i], y = b[first + i];
        expected[i] = 1 / sqrt(x) + sqrt(y) * y * y;
        tolerance[i] = ulp_tolerance(6, expected[i]);
    }
}

ABBA_OPERATOR(.name = "algebraic", .summary = "1 / sqrt(a) + sqrt(b) * b^2",
              .parameters = MATRIX_PARAMETERS,
              .buffers = {{.name = "a", .low = 0.001, .high = 4, .domain = ABBA_ANY_VALUE},
                          {.name = "b",
                           .low = 0.001,
                           .high = 2,
                           .domain = ABBA_ANY_VALUE & ~ABBA_EXTREMES},
                          FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
