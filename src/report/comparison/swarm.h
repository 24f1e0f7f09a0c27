/* Lays out sorted samples along a line, so that their marks hide each other as little as may be. */
#ifndef REPORT_COMPARISON_SWARM_H
#define REPORT_COMPARISON_SWARM_H

#include "judge/verdict.h"

/* Of double, in rising order; none for a side that is missing or failed. The caller frees it. */
GArray *log_times(const Summary *summary);

/* Likewise, the log ratios of the rounds that its change comes from; none if it is unpaired. */
GArray *paired_changes(const Result *result);

enum { SWARM_LEVELS = 5 };

typedef struct {
    double spacing;            /* the width of a mark */
    double last[SWARM_LEVELS]; /* each level's latest mark */
} Swarm;

Swarm swarm_begin(double spacing);

/* The level, from -2 to 2, of a mark at x. Marks must come from left to right. */
int swarm_place(Swarm *swarm, double x);

/* Which of `samples` a mark stands for, where `marks` of them lie at evenly spaced ranks. */
guint swarm_rank(guint mark, guint marks, guint samples);

#endif
