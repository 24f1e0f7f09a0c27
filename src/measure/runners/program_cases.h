/* Measures Google Benchmark programs case by case, in short turns. */
#ifndef MEASURE_RUNNERS_PROGRAM_CASES_H
#define MEASURE_RUNNERS_PROGRAM_CASES_H

#include "measure/runner.h"
#include "measure/runners/program_duet.h"

typedef struct Cases Cases;

/* Gives the run a task for each case that the sides list. NULL on an error. */
Cases *cases_new(LiveRun *run, const Side *const *listed, GError **error);

bool cases_round(Cases *cases, Task *task, GError **error);

/* How to run a case that was timed once more, in turns long enough to sample. */
DuetRequest cases_request(const Cases *cases, const Task *task);

/* Says which cases were not measured in the usual way, and why. Frees it and the tasks. */
void cases_finish(Cases *cases);

#endif
