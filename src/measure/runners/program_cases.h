/* Measures Google Benchmark programs case by case, in short turns. */
#ifndef MEASURE_RUNNERS_PROGRAM_CASES_H
#define MEASURE_RUNNERS_PROGRAM_CASES_H

#include "measure/runner.h"

typedef struct Cases Cases;

/* Gives the run a task for each case that the sides list. NULL on an error. */
Cases *cases_new(LiveRun *run, const Side *const *listed, GError **error);

bool cases_round(Cases *cases, Task *task, GError **error);

/* Says which cases were not measured in the usual way, and why. Frees it and the tasks. */
void cases_finish(Cases *cases);

#endif
