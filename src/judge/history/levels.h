/* A series' measured points, fitted with level segments: what steps and creep are read from. */
#ifndef JUDGE_HISTORY_LEVELS_H
#define JUDGE_HISTORY_LEVELS_H

#include "judge/history/probe.h"
#include "stats/segments.h"

/* Gap i lies between values i - 1 and i. */
typedef struct {
    Series *series;
    guint count;
    guint *points;    /* where each value stands in the series */
    Estimate *values; /* with errors no smaller than the scatter between neighbours */
    double scatter;   /* NAN if there are too few to tell */
    bool *cuts;       /* by gap: a step is here, so no segment crosses it */
    Segment *segments;
    guint segment_count;
} Levels;

/* Takes the measured points that have an error, their own or the scatter, and fits them. */
Levels levels_of(Series *series);
void levels_clear(Levels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Levels, levels_clear)

/* Fits again, after a change to the cuts, and sets the points' levels. */
void levels_fit(Levels *levels);

/* Takes a value out, and fits again. */
void levels_drop(Levels *levels, guint index);

/* From one segment's level to another's. */
Estimate levels_change(const Levels *levels, guint from, guint to);

/* Adds a finding for the greatest rise of the levels, and for the greatest fall, that is as large
 * as the margin once the jumps at the cuts are left out. With a prober it must hold when its ends
 * are paired directly. `cases` share the 5%. */
void find_creep(const Levels *levels, const Prober *prober, double margin, guint cases);

#endif
