/* Lines of commits, read from git into a timeline, which owns them. */
#ifndef MEASURE_HISTORY_COMMITS_H
#define MEASURE_HISTORY_COMMITS_H

#include "judge/history/timeline.h"

/* The commit that a git revision names, with its content, or with a fault if it has no kernels. */
Revision *commit_named(Timeline *timeline, const char *root, const char *name, GError **error);

/* Of Revision, oldest first: `start`, then each commit on the way to `end` that changed the
 * kernels. The way follows first parents wherever they lead back to the start, so a merge is one
 * commit. A start that is no ancestor gives way to the commit at which the two forked, and a NULL
 * one to the first commit with kernels. The caller frees the array. */
GPtrArray *commits_between(Timeline *timeline, const char *root, Revision *start, Revision *end,
                           GError **error);

/* Gives the timeline that line, between two revisions' names. It has two commits or more. */
bool commits_read_line(Timeline *timeline, const char *root, const char *start_name,
                       const char *end_name, GError **error);

#endif
