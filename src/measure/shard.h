/* One machine's share of a run. */
#ifndef MEASURE_SHARD_H
#define MEASURE_SHARD_H

#include "measure/measure.h"

/* Whether the case at this index of the plan's cases is to be run here. */
bool shard_takes(const Plan *plan, guint index);

/* Adds to a shard's record what `abba merge` checks: which shard it is, which code each side is,
 * and where every case of the run went. Does nothing in a whole run. */
void shard_describe(const Plan *plan, const LiveSide *const *subjects, Record *record);

#endif
