/* What the runners of sides that list their own cases share. */
#ifndef MEASURE_RUNNERS_OWN_CASES_H
#define MEASURE_RUNNERS_OWN_CASES_H

#include "measure/runner.h"

/* A task of one case. A runner's own type may start with it. */
typedef struct {
    Task task;
    CaseRun run;
    const char *names[2]; /* what each side calls it, interned; NULL where it lacks the case */
} OwnCase;

/* Pairs the benchmarks that the sides list, one Side for each of the record's, of which only the
 * names count. Each that the plan takes (by its renames, filter, single case and shard) joins the
 * record, and becomes a zeroed task of `size` bytes. Sets the goal's sharing. */
bool add_own_cases(LiveRun *run, const Side *const *listed, gsize size, GError **error);

/* Frees those tasks. */
void free_own_cases(LiveRun *run);

/* Sets each side's source and, where the runner has not, the machine. It comes last, since any
 * setting in which two sides that abba built or started differ is then the change under test. */
void describe_own_sides(const LiveRun *run);

#endif
