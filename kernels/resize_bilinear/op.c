/* resize_bilinear: with mix(a, b, t) = a + (b - a) * t,
 *
 *   output[n][y][x][c] = mix(mix(top left, top right, tx), mix(bottom left, bottom right, tx), ty)
 *
 * resize/geometry.h says where the four pixels are, and their weights. */
#include "resize_bilinear/op.h"
#include "resize/contract.h"

#include <float.h>

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    resize_describe(parameters, 2, layout);
    /* The flops stay 0: how many mixes can be saved depends on the scale, and memory limits them.
     */
    return NULL;
}

/* Let M be the largest magnitude of the four pixels, and u = FLT_EPSILON / 2. A mix rounds b - a
 * and its product with t (each at most 2M), then the sum (at most M): 5uM. The second mix passes on
 * a weighted mean of the first ones' errors and adds its own: 10uM, whichever axis goes first.
 * 12uM leaves room for the terms in u². */
static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)buffer;
    resize_reference(call, resize_bilinear_taps, 6.0 * FLT_EPSILON, first, count, expected,
                     tolerance);
}

/* b - a has no meaning for infinities, and overflows for the extremes. */
ABBA_OPERATOR(.name = "resize_bilinear", .summary = "resize NHWC images, mixing four pixels",
              RESIZE_SIGNATURE(ABBA_ANY_VALUE & ~(ABBA_INFINITIES | ABBA_EXTREMES)),
              .describe = describe, .reference = reference);
