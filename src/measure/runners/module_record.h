/* What a record of modules says beyond its times. */
#ifndef MEASURE_RUNNERS_MODULE_RECORD_H
#define MEASURE_RUNNERS_MODULE_RECORD_H

#include "measure/runner.h"

/* Sets the machine, each side's build, and which of their differences are the experiment. Lists as
 * removed the cases that a replayed baseline holds and the suite no longer does. */
void describe_modules(const LiveRun *run);

/* Lists in the `vary` setting the differences between the sides that were asked for. */
void mark_intended(const LiveSide *const *live, Record *record);

/* The physical floor is a time that no existing hardware could beat for the declared work. `label`
 * names the side, or is NULL. `threads` is 0 on a GPU. */
void warn_if_under_floor(const Benchmark *benchmark, const char *label, const abba_work *work,
                         int threads, abba_caches caches, GPtrArray *warnings);

#endif
