/* Checks the sides of a trial by calls that are not timed. Each function fails the job if a side is
 * wrong. */
#ifndef WORKER_VERIFY_H
#define WORKER_VERIFY_H

#include "worker/trial.h"

typedef enum {
    DEPTH_SAMPLE,       /* one call, and a small sample of its output */
    DEPTH_THOROUGH,     /* one call, and all that can be afforded */
    DEPTH_EVERY_POISON, /* that, of a new trial's call with each poison */
    DEPTH_IN_A_ROW,     /* that, of each of several calls in a row */
} Depth;

/* Gives each contestant's first call's time in `ns`. */
bool verify(Trial *trial, Depth depth, uint64_t seed, double ns[2]);

/* Another thorough row, for a side that goes wrong only after many calls. */
bool verify_again(Trial *trial, uint64_t seed, const double first_ns[2]);

/* Changes the inputs in place, several times. Where a side is wrong only because its `prepare`
 * depends on some of them, the failed answer's `held` names those. */
bool verify_on_changing_inputs(Trial *trial, uint64_t seed);

/* Where there is scratch, calls a lone side on new inputs, with the scratch as it left it. */
bool verify_on_used_scratch(Trial *trial, uint64_t seed);

/* Where the before side's operator makes other inputs, checks on those too, so that a change cannot
 * narrow the inputs to what it gets right. It leaves them in the buffers. */
bool verify_on_before_inputs(Trial *trial, uint64_t seed);

/* Adds to a failure's reason when it came, and gives false. */
bool verify_explain(const char *when);

#endif
