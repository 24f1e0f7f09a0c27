/* Two operators in one file, in a folder that is named for neither. Each writes a 1. */
#include <abba.h>

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    layout->elements[0] = 1;
    layout->work.items = (double)parameters[0];
    return NULL;
}

static void reference(const abba_call *call, int buffer, int64_t first, int64_t count,
                      double *expected, double *tolerance) {
    (void)call, (void)buffer, (void)first, (void)count;
    *expected = 1;
    *tolerance = 0;
}

ABBA_OPERATOR(.name = "left", .parameters = {{.name = "n", .min = 1}},
              .buffers = {{.name = "out", .role = ABBA_OUTPUT}}, .describe = describe,
              .reference = reference);
ABBA_OPERATOR(.name = "right", .parameters = {{.name = "n", .min = 1}},
              .buffers = {{.name = "out", .role = ABBA_OUTPUT}}, .describe = describe,
              .reference = reference);
