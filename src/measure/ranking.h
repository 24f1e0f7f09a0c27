/* What a ranking adds to the loop of rounds. Its tasks are all the cases of the first pair of
 * candidates, then those of the second, and so on. */
#ifndef MEASURE_RANKING_H
#define MEASURE_RANKING_H

#include "measure/runner.h"

/* Rests the pairs of this task's case that can no longer matter, and wakes those that now do. */
void steer_ranking(LiveRun *run, const Task *task);

#endif
