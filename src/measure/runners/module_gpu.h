/* Gathers what the rounds on a GPU say besides their times, for the log and its warnings. */
#ifndef MEASURE_RUNNERS_MODULE_GPU_H
#define MEASURE_RUNNERS_MODULE_GPU_H

#include "log/record.h"
#include "worker/protocol.h"

typedef struct {
    unsigned lowest, highest; /* 0: unknown */
} ClockRange;

/* Of one case. */
typedef struct {
    guint rounds, throttled, shared, ungated;
    guint launch_bound[2]; /* by the side of a job */
    double launch_ns[2];
    unsigned long long reasons;
    bool reasons_known;
    ClockRange core, memory;
} GpuRounds;

void gpu_rounds_add(GpuRounds *rounds, const Answer *answer);

/* `labels` names the sides of its jobs, and has NULL where there is no second. */
void gpu_rounds_warn(const GpuRounds *rounds, const char *name, const char *const labels[2],
                     GPtrArray *warnings);

/* Adds a case to the sum of a run, which is then recorded in the settings of every side. */
void gpu_rounds_sum(GpuRounds *sum, const GpuRounds *rounds);
void gpu_rounds_describe(const GpuRounds *sum, Record *record);

#endif
