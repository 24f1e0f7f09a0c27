/* What `history` and `bisect` share. */
#ifndef CLI_HISTORY_LINE_H
#define CLI_HISTORY_LINE_H

#include "cli/plan.h"
#include "judge/history/timeline.h"

/* Searches the commits from `start`, or with NULL from the first, to `end`, and delivers the
 * report. `suite` may be NULL. Without --out, its files go to the project's scratch directory. */
bool search_commits(Invocation *call, TimelineKind kind, const char *suite, const char *start,
                    const char *end, GError **error);

#endif
