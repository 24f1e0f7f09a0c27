/* resize_nearest: output[n][y][x][c] = input[n][nearest(y)][nearest(x)][c], exactly.
 * resize/geometry.h says which position is nearest in each mode. */
#include "resize_nearest/op.h"
#include "resize/contract.h"

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    resize_describe(parameters, 1, layout);
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    resize_reference(call, resize_nearest_taps, 0, first, count, expected, tolerance);
}

ABBA_OPERATOR(.name = "resize_nearest", .summary = "resize NHWC images, taking the nearest pixel",
              RESIZE_SIGNATURE(ABBA_ANY_VALUE), .describe = describe, .reference = reference);
