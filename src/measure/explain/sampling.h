/* One round of one task under the sampler: what a runner is given, and what it says back. */
#ifndef MEASURE_EXPLAIN_SAMPLING_H
#define MEASURE_EXPLAIN_SAMPLING_H

#include "measure/explain/symbols.h"
#include "side/side.h"
#include "worker/sampler_protocol.h"

/* The name of a case that stands for all those of a program which cannot run them apart. */
#define WHOLE_PROGRAM "the whole program"

typedef struct {
    Ledger *ledger; /* the runner sets its scope */
    int file;
    const char *library; /* the sampler's path, as LD_PRELOAD can take it */
    Symbols *symbols;
    GPtrArray *objects; /* of Object, as the ledger numbers them */
    guint round;        /* of all this task's, from 0 */
    /* The runner fills in the rest. */
    double calls[2];  /* that each side made */
    double cpu_ns[2]; /* of whole processes, of which the samples may miss a part; else 0 */
    bool by_printout; /* as in Profile */
} Sampling;

/* A period of 0 makes it a round that only counts. The library and the symbols are set already. */
bool sampling_open(Sampling *sampling, gint64 period_ns, GError **error);
void sampling_clear(Sampling *sampling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampling, sampling_clear)

static inline bool sampling_counts(const Sampling *sampling) {
    return !sampling->ledger->period_ns;
}

/* The environment, which may be NULL, with what makes a process join the ledger as that side.
 * Without `preloads`, the caller sees to LD_PRELOAD. The caller frees it. */
char **sampling_environment(const Sampling *sampling, char **environment, guint side,
                            bool preloads);

/* Opens the files that the samples are in. One that only a process holds must still be there. */
void sampling_hold_objects(Sampling *sampling);

/* Adds the round to the profile. `stacks` is a set of the profile's own, which it keeps up. */
void sampling_add_ticks(Sampling *sampling, Profile *profile, GHashTable *stacks);
GHashTable *stack_set_new(void);
void sampling_add_counts(const Sampling *sampling, Profile *profile);

#endif
