/* What a comparison of two sides' modules leaves unmeasured. */
#ifndef MEASURE_COVERAGE_H
#define MEASURE_COVERAGE_H

#include "measure/plan.h"
#include "side/side.h"

/* Adds to a paired record's before side, with no samples, the cases that its log or its revision's
 * suite had and that today's suite drops. They are then judged `removed`. */
void add_dropped_cases(const Plan *plan, const LiveSide *before, const LiveSide *after,
                       Record *record);

/* Warns of changed operators that have no case in the suite, and of new versions that are not
 * current. */
void warn_of_unmeasured(const Plan *plan, const LiveSide *before, const LiveSide *after,
                        GPtrArray *warnings);

#endif
