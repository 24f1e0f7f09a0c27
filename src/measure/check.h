/* Correctness alone. */
#ifndef MEASURE_CHECK_H
#define MEASURE_CHECK_H

#include "measure/measure.h"

typedef struct {
    const Plan *plan;
    const char *isa; /* only this one, or NULL for all */
    int shapes;
    /* Hears each result as it comes. OUTCOME_TIMED is a pass. */
    void (*tell)(void *context, Outcome outcome, const char *name, const char *detail);
    void *context;
} Check;

/* The side at the plan's cases or, with no suite, each version that the plan's filter takes at
 * random shapes. False if the check could not be made. */
bool check_side(const Check *check, const LiveSide *side, GError **error);

#endif
