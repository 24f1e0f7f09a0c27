/* Paired rounds that earlier runs measured: a native log for each pair of contents, in a directory
 * for each configuration. */
#ifndef MEASURE_HISTORY_CACHE_H
#define MEASURE_HISTORY_CACHE_H

#include "measure/plan.h"
#include "side/side.h"

/* Where under `parent` the logs of this machine, compiler and request are. The caller frees it. */
char *cache_directory(const char *parent, const SideRequest *request, const Plan *plan);

/* What the log holds that still stands, less the cases named in `unwanted`, which may be NULL. A
 * log that is missing or damaged gives a paired record with no cases. No failure or
 * skip outlives its run, since the machine may have been the cause, unless a side lacks the case.
 */
Record *cache_load(const char *path, const GPtrArray *unwanted);

bool cache_save(Record *kept, const char *path, GError **error);

#endif
