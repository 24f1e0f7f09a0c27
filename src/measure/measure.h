/* Runs cases on one side or two, round by round, into a record. */
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "measure/plan.h"
#include "side/side.h"

/* With `before` NULL the record has one side; otherwise it is paired. A case that fails or cannot
 * run is marked so in the record, and an interrupt leaves the finished rounds there. NULL only if
 * the suite has a mistake or a side cannot be started. */
Record *measure(const Plan *plan, const LiveSide *before, const LiveSide *after, GError **error);

/* The same into a record of the same sides, whose rounds count towards the plan's goal. Its
 * benchmarks stay where they are in memory. An interrupt leaves no mark. */
bool measure_more(Record *record, const Plan *plan, const LiveSide *before, const LiveSide *after,
                  GError **error);

/* After an interrupt, warns of it, and skips the cases that it kept from their first round. */
void mark_interrupt(Record *record);

#endif
