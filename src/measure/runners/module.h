/* An entry is one case on one device, on its way through a run. */
#ifndef MEASURE_RUNNERS_MODULE_H
#define MEASURE_RUNNERS_MODULE_H

#include "measure/measure.h"

typedef struct {
    const Case *item;
    int target;     /* which of the subjects' targets */
    int side_count; /* 1 in a paired run too, where only one side knows the case */
    const Target *targets[2];
    Benchmark *benchmarks[2];
    abba_work work;
    guint rounds;
    double seconds, last_seconds; /* on all its rounds, and on the last */
    bool finished;
} Entry;

/* Validates each case with the workers, and adds its benchmarks to the record's sides. Cases that
 * cannot run here come back finished. NULL if the suite has a mistake. */
GArray *entries_create(const Plan *plan, const LiveSide *const *subjects, Record *record,
                       GError **error);

/* What the record calls the case on that device. The caller frees it. */
char *entry_name(const Case *item, const Target *target);

void entry_end(Entry *entry, int side, Outcome outcome, const char *reason);

#endif
