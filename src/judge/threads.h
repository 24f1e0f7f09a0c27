/* Speed-up against threads, from a comparison whose sides differ in their thread counts. */
#ifndef JUDGE_THREADS_H
#define JUDGE_THREADS_H

#include "judge/verdict.h"

typedef struct {
    guint curve; /* which of the names */
    double threads;
    double speedup, low, high; /* before ÷ after, with its 95% interval or NAN */
} SpeedupPoint;

typedef struct {
    double base_threads; /* the before side's */
    GPtrArray *names;    /* the cases, less any /threads=N; empty if the threads do not differ */
    GArray *points;      /* of SpeedupPoint, by threads; each curve has (base_threads, 1) */
} Speedups;

Speedups speedups_find(const Comparison *comparison);
void speedups_clear(Speedups *speedups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Speedups, speedups_clear)

#endif
