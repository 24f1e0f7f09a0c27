/* out = exp a + ln b.
 *
 * Vector libraries promise 3.5 or 4 ulps for each function, and the sum adds half of one. The
 * tolerance is 5 ulps of the terms' magnitudes, since the terms may cancel. */
#include "transcendental/op.h"
#include "tensor/contract.h"

#include <math.h>

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_element_wise(parameters, 2, 3, layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    const float *a = call->buffers[TRANSCENDENTAL_A];
    const float *b = call->buffers[TRANSCENDENTAL_B];
    for (int64_t i = 0; i < count; i++) {
        double power = exp((double)a[first + i]), logarithm = log((double)b[first + i]);
        expected[i] = power + logarithm;
        tolerance[i] = ulp_tolerance(5, power + fabs(logarithm));
    }
}

ABBA_OPERATOR(.name = "transcendental", .summary = "exp(a) + ln(b)",
              .parameters = MATRIX_PARAMETERS,
              .buffers = {{.name = "a", .low = -2, .high = 2, .domain = ABBA_ANY_VALUE},
                          {.name = "b", .low = 0.001, .high = 8, .domain = ABBA_ANY_VALUE},
                          FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
