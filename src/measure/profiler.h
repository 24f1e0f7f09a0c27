/* Samples a run's cases, in rounds of their own that follow all those of the verdicts. */
#ifndef MEASURE_PROFILER_H
#define MEASURE_PROFILER_H

#include "measure/runner.h"

struct Profiler {
    GPtrArray *profiles; /* of Profile: the cases that both sides timed */
    double budget;       /* seconds for them all; NAN: a few for each */
    /* The rest is its own. */
    Symbols *symbols;
    int library;
};

/* NULL if this build of abba cannot sample. */
Profiler *profiler_new(double budget, GError **error);
void profiler_free(Profiler *profiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profiler, profiler_free)

/* The runner must have a `sample`. After an interrupt it keeps the rounds that had finished. */
void profiler_run(Profiler *profiler, const Runner *runner, LiveRun *run);

#endif
