/* Answers a search's questions: builds revisions and pairs them, unless the cache has the rounds
 * already. Every round goes into the cache at once, so a run that is stopped loses none. */
#ifndef MEASURE_HISTORY_PAIRS_H
#define MEASURE_HISTORY_PAIRS_H

#include "judge/history/probe.h"
#include "measure/measure.h"

typedef struct Pairs Pairs;

/* The request is for one device, and its side is ignored. `parent` is the cache's directory; with
 * `fresh`, what it holds of the plan's cases is replaced. The timeline gets the settings, the
 * warnings and the counts, and a revision that does not build gets its fault. All the arguments are
 * borrowed. */
Pairs *pairs_new(const Plan *plan, SideRequest request, const char *parent, bool fresh,
                 Timeline *timeline);
void pairs_free(Pairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairs, pairs_free)

/* Where the plan has no suite, takes the cases that the last revision of the line lists. */
bool pairs_list_cases(Pairs *pairs, GError **error);

/* The names of the plan's cases. They last as long as the Pairs. */
const GPtrArray *pairs_names(const Pairs *pairs);

/* A question may take the plan's rounds and its budget. */
Prober pairs_prober(Pairs *pairs);

/* False if a worker could not be started or a log could not be written. Nothing was measured after
 * that. */
bool pairs_check(const Pairs *pairs, GError **error);

#endif
