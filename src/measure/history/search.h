/* The searches along a timeline's line of commits. */
#ifndef MEASURE_HISTORY_SEARCH_H
#define MEASURE_HISTORY_SEARCH_H

#include "measure/history/pairs.h"

/* Pairs each commit with one anchor, and finds steps and creep. The anchor is `wanted`, or with
 * NULL the one that the directory `cache` remembers. */
bool search_history(Timeline *timeline, Pairs *pairs, const char *root, const char *cache,
                    const char *wanted, GError **error);

/* Halves the line for each case, and then the branches of any merge that it finds. */
bool search_bisection(Timeline *timeline, Pairs *pairs, const char *root, GError **error);

#endif
