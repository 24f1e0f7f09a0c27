/* Runs cases on one side or two, round by round, into a record. */
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "log/merge.h"
#include "measure/suite.h"
#include "side/side.h"

typedef struct {
    const Suite *suite;
    const GPtrArray *cases; /* of Case: those of the suite that are to be run */
    guint64 seed;
    double margin;
    double budget;  /* seconds: no round starts that is likely to end after it */
    double timeout; /* seconds that a kernel may take to return */
    guint rounds;   /* the most for a case; 0: until it is decided, or 10 for one side alone */
    guint sharing;  /* how many cases share the 5% chance of a false flag; 0: these */
    bool cold;
    bool all_rounds;  /* a case that is decided still gets all its `rounds` */
    bool silent;      /* the caller shows its own progress line */
    bool check_only;  /* one thorough check of each case, and no times */
    bool dry;         /* validate the cases, and run none */
    Shard shard;      /* run only this share of the cases; the others still share the 5% */
    const char *root; /* the project; needed only by a shard */
} Plan;

/* With `before` NULL the record has one side; otherwise it is paired. A case that fails or cannot
 * run is marked so in the record, and an interrupt leaves the finished rounds there. NULL only if
 * the suite has a mistake or no worker can be started. */
Record *measure(const Plan *plan, const LiveSide *before, const LiveSide *after, GError **error);

#endif
