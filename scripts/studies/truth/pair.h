/* A pair is an operator from one input of n elements to one output, whose one version changes where
 * AFTER is defined. The two must agree. */
#ifndef STUDIES_TRUTH_PAIR_H
#define STUDIES_TRUTH_PAIR_H

#include <abba.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef AFTER
enum { IS_AFTER = 1 };
#else
enum { IS_AFTER = 0 };
#endif

#define N (call->parameters[0])
#define SIZE (call->parameters[1])
#define X (call->buffers[0])
#define Y (call->buffers[1])

static inline const char *n_to_n(const int64_t *parameters, abba_layout *layout) {
    layout->elements[0] = layout->elements[1] = parameters[0];
    return NULL;
}

static inline const char *n_to_one(const int64_t *parameters, abba_layout *layout) {
    layout->elements[0] = parameters[0];
    layout->elements[1] = 1;
    return NULL;
}

static inline void free_state(abba_call *call) {
    free(call->state);
}

#define BYTES(low_, high_) .type = ABBA_U8, .low = (low_), .high = (high_)
#define WORDS .type = ABBA_I32, .high = 1 << 30
#define FLOATS .type = ABBA_F32, .low = 0.5, .high = 1.5

#define PAIR(function, input, output, shape, prepare_)                                             \
    ABBA_OPERATOR(.name = #function,                                                               \
                  .parameters = {{.name = "n", .min = 1}, {.name = "size", .default_value = "0"}}, \
                  .buffers = {{.name = "x", input},                                                \
                              {.name = "y", .role = ABBA_OUTPUT, .type = (output)}},               \
                  .describe = (shape), .agreement = (output) == ABBA_F32 ? 1e-3 : 0);              \
    ABBA_VERSION(.op = #function, .name = "v1", .prepare = (prepare_), .run = (function),          \
                 .release = free_state)

#endif
