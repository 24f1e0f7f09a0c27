/* One log on its own: each benchmark's summary, the audit, and its families. */
#ifndef JUDGE_OVERVIEW_H
#define JUDGE_OVERVIEW_H

#include "judge/verdict.h"
#include "log/filter.h"

/* Borrows from the record. */
typedef struct {
    const Record *record;
    GPtrArray *sides;    /* for each of the record's sides, a GArray of Summary */
    GPtrArray *warnings; /* of Warning: the record's and the audit's */
    GPtrArray *audits;   /* for each side, the audit's warnings of that side alone */
} Overview;

/* Of the benchmarks that the filter takes, or of all if it is NULL. NULL if it takes none. */
Overview *overview_new(const Record *record, const Filter *filter, GError **error);
void overview_free(Overview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overview, overview_free)

#endif
