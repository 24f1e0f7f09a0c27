/* What `history` and `bisect` share: a line of commits to search, and the report of the search. */
#ifndef CLI_HISTORY_LINE_H
#define CLI_HISTORY_LINE_H

#include "cli/plan.h"
#include "measure/history/pairs.h"

/* The flags of both, for their tables of entries. */
#define SEARCH_ENTRIES(live, fresh)                                                             \
    {"var",                                                                                     \
     0,                                                                                         \
     0,                                                                                         \
     G_OPTION_ARG_FILENAME_ARRAY,                                                               \
     &(live).variables,                                                                         \
     "A make variable for every commit's build (repeatable)",                                   \
     "K=V"},                                                                                    \
    {                                                                                           \
        "fresh", 0, 0, G_OPTION_ARG_NONE, &(fresh), "Measure again what an earlier run stored", \
            NULL                                                                                \
    }

/* A timeline whose line runs from `start` to `end`, and has two commits or more. With `start` NULL,
 * it begins at the first commit. */
Timeline *search_line(const Live *live, TimelineKind kind, const char *start, const char *end,
                      GError **error);

/* Prints the report, writes its files, and returns the exit status. Without --out, a live run's go
 * to the project's scratch directory. */
int deliver_timeline(Timeline *timeline, const Live *live);

#endif
