/* Pairs the benchmarks of two sides. */
#ifndef JUDGE_MATCH_H
#define JUDGE_MATCH_H

#include "log/record.h"

typedef struct {
    const Benchmark *before, *after; /* one may be NULL */
} Match;

/* Of Match: before's benchmarks in order, then those that only after has. They pair by name, once
 * `renames` (as in JudgeOptions) have changed before's, and failing that by alias. NULL on a bad
 * rename; one that changes no name adds a warning. The caller frees it. */
GArray *match_sides(const Side *before, const Side *after, char **renames, GPtrArray *warnings,
                    GError **error);

#endif
