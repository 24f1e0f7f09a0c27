/* Answers a search's questions: builds revisions and pairs them, unless the archive has the rounds
 * already. Every round goes into the archive at once, so a run that is stopped loses none. */
#ifndef MEASURE_HISTORY_PAIRS_H
#define MEASURE_HISTORY_PAIRS_H

#include "judge/history/probe.h"
#include "measure/measure.h"

typedef struct Replayer Replayer;

/* The request is for one device, and its side is ignored. `parent` is the archive's directory; with
 * `fresh`, what it holds of the plan's cases is replaced. The timeline gets the settings, the
 * warnings and the counts, and a revision that does not build gets its fault. All the arguments are
 * borrowed. */
Replayer *replayer_new(const Plan *plan, SideRequest request, const char *parent, bool fresh,
                       Timeline *timeline);
void replayer_free(Replayer *replayer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replayer, replayer_free)

/* The names of the plan's cases. They last as long as the replayer. */
const GPtrArray *replayer_names(const Replayer *replayer);

/* A question may take the plan's rounds and its budget. */
Prober replayer_prober(Replayer *replayer);

/* False if a worker could not be started or a log could not be written. Nothing was measured after
 * that. */
bool replayer_check(const Replayer *replayer, GError **error);

#endif
