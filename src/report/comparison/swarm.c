#include "report/comparison/swarm.h"

#include <math.h>

GArray *log_times(const Summary *summary) {
    return isnan(summary->median_ns) ? g_array_new(FALSE, FALSE, sizeof(double))
                                     : sorted_samples(summary->benchmark, LOG_TIMES);
}

GArray *paired_changes(const Result *result) {
    if (!isfinite(log(result->ratio)))
        return g_array_new(FALSE, FALSE, sizeof(double));
    return sorted_samples(result->after.benchmark,
                          result->by_totals ? LOG_TOTAL_RATIOS : LOG_MEDIAN_RATIOS);
}

Swarm swarm_begin(double spacing) {
    Swarm swarm = {.spacing = spacing};
    for (int i = 0; i < SWARM_LEVELS; i++)
        swarm.last[i] = -INFINITY;
    return swarm;
}

/* The level nearest the middle that is clear at x, or else the one that has been clear longest. */
int swarm_place(Swarm *swarm, double x) {
    int level = 0;
    for (int i = 0; i < SWARM_LEVELS && x - swarm->last[level] < swarm->spacing; i++)
        if (swarm->last[i] < swarm->last[level])
            level = i;
    swarm->last[level] = x;
    return level % 2 ? (level + 1) / 2 : -level / 2;
}

guint swarm_rank(guint mark, guint marks, guint samples) {
    return mark ? (guint)((guint64)mark * (samples - 1) / (marks - 1)) : 0;
}
