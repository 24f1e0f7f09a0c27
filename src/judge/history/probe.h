/* How the searches through a history ask for evidence, without knowing how it is measured. */
#ifndef JUDGE_HISTORY_PROBE_H
#define JUDGE_HISTORY_PROBE_H

#include "judge/history/timeline.h"
#include "judge/match.h"
#include "judge/paired.h"

enum { PROBE_FIRST_ROUNDS = 10, PROBE_MOST_ROUNDS = 320 };

typedef struct {
    /* The case's paired rounds on two revisions, which meet the goal unless a side ended or the run
     * is stopping. Neither benchmark is NULL, and both outlast the search. */
    Match (*pair)(void *context, const char *name, Revision *before, Revision *after, Goal goal);
    void *context;
    Goal goal; /* for one question */
} Prober;

typedef struct {
    Change change; /* failed or skipped if a side ended so */
    Match match;
} Probe;

/* Pairs two points directly, to the prober's goal. */
Probe probe_points(const Prober *prober, const Series *series, guint from, guint to);

/* The log ratio: of the typical call, or of the total time where that clearly differs. */
Estimate rounds_estimate(const Benchmark *after, double margin);

static inline bool match_ended(Match match) {
    return match.before->outcome != OUTCOME_TIMED || match.after->outcome != OUTCOME_TIMED;
}

/* Of a match that ended, the side to blame: one that failed, or else one that was skipped. */
static inline const Benchmark *match_ending(Match match) {
    return match.after->outcome == OUTCOME_TIMED || (match.before->outcome == OUTCOME_FAILED &&
                                                     match.after->outcome != OUTCOME_FAILED)
               ? match.before
               : match.after;
}

#endif
