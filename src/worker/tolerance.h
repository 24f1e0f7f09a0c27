/* How far an output may be from the values that are wanted of it. */
#ifndef WORKER_TOLERANCE_H
#define WORKER_TOLERANCE_H

#include "worker/protocol.h"
#include "worker/types.h"

#include <math.h>

/* What an output's checks have amounted to: nothing, a demand for zeros, a tolerance that lets
 * zeros pass for other values, or one that does not. */
typedef enum { RIGOUR_NONE, RIGOUR_ZEROS, RIGOUR_SLACK, RIGOUR_FIRM } Rigour;

static inline bool is_within(double value, double expected, double tolerance) {
    return value == expected || (fabs(value - expected) <= tolerance && !isinf(value));
}

/* Says which special values the inputs hold from now on, as bits of a domain. */
void tolerance_expect(unsigned values);
bool tolerance_expects_specials(void);

/* With special inputs, a result may overflow or underflow where the reference's doubles do not. */
bool is_out_of_range(abba_type type, double value, double expected, double tolerance);

/* With zeros among them, a zero that has no tolerance must have the right sign. */
bool is_wrong_zero(const abba_buffer *declared, double value, double expected, double tolerance);

/* Counts a value that passed. */
static inline void error_add(OutputError *error, double gap, double tolerance) {
    if (gap > error->largest && !isinf(tolerance) && !isinf(gap))
        error->largest = gap;
    if (gap > error->share * tolerance && gap <= tolerance)
        error->share = gap / tolerance;
}

static inline void error_join(OutputError *error, OutputError more) {
    *error = (OutputError){error->known || more.known, fmax(error->largest, more.largest),
                           fmax(error->share, more.share)};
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
/* Of one that has no mismatch. */
OutputError stretch_error(const Stretch *stretch);
Rigour stretch_rigour(const Stretch *stretch);

#endif
