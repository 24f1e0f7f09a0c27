/* The globs of --filter and --exclude. A name is taken if one of the first matches it, or there are
 * none, and none of the second does. */
#ifndef LOG_FILTER_H
#define LOG_FILTER_H

#include "log/record.h"

typedef struct {
    char **globs;  /* or NULL */
    bool *matched; /* for each, whether it has matched a name yet */
} Globs;

typedef struct {
    char *text; /* the globs, to stand between quotes in a message */
    Globs wanted, excluded;
} Filter;

/* Borrows the globs. NULL for none, which takes every name. */
Filter *filter_new(char **wanted, char **excluded);
void filter_free(Filter *filter);

/* The slash that ends a name such as "in/a=-2/" may be left out. `alias` may be NULL. */
bool glob_names(const char *glob, const char *name, const char *alias);

/* `alias` may be NULL. A NULL benchmark is never taken. */
bool filter_takes(const Filter *filter, const char *name, const char *alias);
bool benchmark_matches(const Benchmark *benchmark, const Filter *filter);
/* One case, which the sides may call by different names. Either name takes it, or excludes it. */
bool pair_matches(const Benchmark *before, const Benchmark *after, const Filter *filter);

#endif
