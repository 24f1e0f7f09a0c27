/* The physical floor: a time that no existing hardware could beat for the declared work. */
#ifndef MEASURE_FLOOR_H
#define MEASURE_FLOOR_H

#include "log/record.h"

#include <abba.h>

/* `label` names the side, or is NULL. `threads` is 0 on a GPU. */
void warn_if_under_floor(const Benchmark *benchmark, const char *label, const abba_work *work,
                         int threads, abba_caches caches, GPtrArray *warnings);

#endif
