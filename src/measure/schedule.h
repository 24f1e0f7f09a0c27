/* The one loop of rounds. */
#ifndef MEASURE_SCHEDULE_H
#define MEASURE_SCHEDULE_H

#include "measure/runner.h"

/* Runs rounds until no case wants another, the budget ends or the user interrupts. */
bool schedule_rounds(const Runner *runner, LiveRun *run, GError **error);

#endif
