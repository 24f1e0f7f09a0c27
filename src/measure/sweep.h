/* Pairs a side with itself, or with another, at several thread counts or instruction sets. */
#ifndef MEASURE_SWEEP_H
#define MEASURE_SWEEP_H

#include "measure/measure.h"

/* `key` is "threads" or "isa", and `rungs` are two or more of its values. The before side stays on
 * the first, and the after side takes each of the others. With more than two, each case's name
 * ends in /KEY=RUNG, and all share one budget and one chance of a false flag. */
Record *measure_ladder(const Plan *plan, SideRequest before, SideRequest after, const char *key,
                       char **rungs, GError **error);

#endif
