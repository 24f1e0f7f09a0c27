/* out = a, from int32 to the nearest float32, ties to even. Exact. The inputs span all of int32,
 * so nearly every one is rounded. */
#include "type_casting/op.h"
#include "tensor/contract.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    describe_element_wise(parameters, 1, 0, layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer, (void)tolerance;
    const int32_t *a = call->buffers[TYPE_CASTING_A];
    for (int64_t i = 0; i < count; i++)
        expected[i] = (float)a[first + i];
}

ABBA_OPERATOR(.name = "type_casting", .summary = "int32 to float32",
              .parameters = MATRIX_PARAMETERS,
              .buffers = {{.name = "a",
                           .type = ABBA_I32,
                           .low = INT32_MIN,
                           .high = INT32_MAX,
                           .domain = ABBA_ANY_VALUE},
                          FLOAT_OUTPUT},
              .describe = describe, .reference = reference);
