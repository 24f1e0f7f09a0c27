/* Chooses what a figure shows when it has no room for everything. */
#ifndef REPORT_WRITE_EXTREMES_H
#define REPORT_WRITE_EXTREMES_H

#include <glib.h>

typedef struct {
    int tier;      /* the lowest gets its room first */
    double change; /* above 0 is worse; NAN for a failure, or for no figure */
} Weight;

/* At most `most` of the items, borrowed and in their order. The worst and the best are always
 * among them. Within a tier, failures, losses and gains take turns, the largest first. The caller
 * frees it. */
GPtrArray *choose_extremes(const GPtrArray *items, guint most,
                           Weight (*weigh)(const void *item, const void *context),
                           const void *context);

#endif
