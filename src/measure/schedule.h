/* Decides which case runs next, and runs it. */
#ifndef MEASURE_SCHEDULE_H
#define MEASURE_SCHEDULE_H

#include "measure/runners/module.h"

/* Runs rounds until every entry is finished, the budget ends or the user interrupts. `sharing`
 * cases share the chance of a false flag. */
bool schedule_rounds(const Plan *plan, GArray *entries, guint sharing, Record *record,
                     GError **error);

#endif
