/* Joins the logs of a run's shards into the record that one machine would have given. */
#ifndef LOG_MERGE_H
#define LOG_MERGE_H

#include "log/record.h"

enum { MOST_SHARDS = 10000 };

/* Shard `index` of `count`, from 1. All zeros stands for a whole run. */
typedef struct {
    guint index, count;
} Shard;

/* Reads "I/N". */
bool shard_parse(const char *text, Shard *shard);

/* Which of `count` shards measures the case at this index of a run. */
guint shard_owner(guint index, guint count);

/* `records` were read from `paths`, in any order. Each case that no shard gives is failed, with
 * the cause, and a setting that differs between shards names them with its values. NULL if one is
 * not a shard, if they come from different runs, or if a shard or a case is doubled. */
Record *shards_merge(const GPtrArray *records, char **paths, GError **error);

#endif
