/* The globs of --filter. A name is taken if any of them matches it. */
#ifndef LOG_FILTER_H
#define LOG_FILTER_H

#include "log/record.h"

typedef struct {
    char *text; /* the globs, for a message */
    char **globs;
    bool *matched; /* for each, whether it has taken a name yet */
} Filter;

/* Borrows the globs. NULL for none, which takes every name. */
Filter *filter_new(char **globs);
void filter_free(Filter *filter);

/* `alias` may be NULL. A NULL benchmark is never taken. */
bool filter_takes(const Filter *filter, const char *name, const char *alias);
bool benchmark_matches(const Benchmark *benchmark, const Filter *filter);

#endif
