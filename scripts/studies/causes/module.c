#include "stages.h"

#include <abba.h>

static void run(abba_call *call) {
    run_stages();
    *(float *)call->buffers[1] = *(const float *)call->buffers[0];
}

static const char *describe(const int64_t *parameters, abba_layout *layout) {
    (void)parameters;
    layout->elements[0] = layout->elements[1] = 1;
    return NULL;
}

ABBA_OPERATOR(.name = "stages", .buffers = {{.name = "x"}, {.name = "y", .role = ABBA_OUTPUT}},
              .describe = describe);
ABBA_VERSION(.op = "stages", .name = "v1", .run = run);
ABBA_MODULE();
