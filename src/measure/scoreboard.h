/* Measures one side against every yardstick, spending rounds only where they count: one against
 * each peer, more against those that could be a case's best, and a few against the ceiling. */
#ifndef MEASURE_SCOREBOARD_H
#define MEASURE_SCOREBOARD_H

#include "judge/scoreboard.h"
#include "measure/measure.h"

/* Of Yardstick; it owns their names and records. The yardsticks are those that the working tree's
 * modules declare for the request's device, or only the `wanted` ones if that is not NULL.
 * plan->rounds is the number against a best peer; 0 is 5. NULL on an error. */
GArray *tournament_run(const Plan *plan, const SideRequest *request, char **wanted, GError **error);

#endif
