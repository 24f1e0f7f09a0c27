/* Paired rounds that earlier runs measured: a native log for each pair of contents, in a directory
 * for each configuration. */
#ifndef MEASURE_HISTORY_CACHE_H
#define MEASURE_HISTORY_CACHE_H

#include "side/side.h"

/* The reason for skipping a case that a revision lacks starts so. No other skip or failure outlives
 * its run, since the machine may have been the cause. */
#define NO_SUCH_CASE "it has no such case"

/* Where under `parent` the logs of this machine, compiler and request are. The caller frees it. */
char *archive_directory(const char *parent, const SideRequest *request, bool cold);

/* What the log holds that still stands, less the cases named in `unwanted`, which may be NULL. A
 * log that is missing or damaged gives a paired record with no cases. */
Record *archive_load(const char *path, const GPtrArray *unwanted);

/* Appends the rounds of a new paired record, and takes its settings and warnings. The kept record's
 * benchmarks stay where they are in memory. */
void archive_append(Record *kept, const Record *fresh);

bool archive_save(const Record *kept, const char *path, GError **error);

#endif
