/* How far an output may be from the values that are wanted of it. */
#ifndef WORKER_TOLERANCE_H
#define WORKER_TOLERANCE_H

#include "worker/types.h"

#include <math.h>

/* What an output's checks have amounted to: nothing, a demand for zeros, a tolerance that lets
 * zeros pass for other values, or one that does not. */
typedef enum { RIGOUR_NONE, RIGOUR_ZEROS, RIGOUR_SLACK, RIGOUR_FIRM } Rigour;

static inline bool is_within(double value, double expected, double tolerance) {
    return value == expected || (fabs(value - expected) <= tolerance && !isinf(value));
}

/* A check says something only if it would refuse a zero somewhere, or wants exact zeros. */
Rigour rigour_of(double expected, double tolerance);

/* Raises the tolerance of each of a reference's parts to what the buffer declares. */
void tolerance_widen(const abba_buffer *declared, int64_t parts, const double *expected,
                     double *tolerance);

/* Fails the job, saying that a part differs from what `source` gives. */
bool tolerance_exceeded(const abba_buffer *declared, int64_t part, long double value,
                        const char *source, long double expected, double tolerance,
                        const char *advice);

/* Elements of an output beside those of a model or the other side, under one operator's tolerance.
 * Both pointers are to element `first`. */
typedef struct {
    const abba_operator *op;
    int buffer;
    int64_t first, count;
    const char *values, *wanted;
} Stretch;

/* The first of its parts that is too far off, or -1. */
int64_t stretch_mismatch(const Stretch *stretch);
bool stretch_fail(const Stretch *stretch, int64_t part, const char *source, const char *advice);
Rigour stretch_rigour(const Stretch *stretch);

#endif
