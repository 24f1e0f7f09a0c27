/* The checks of `abba check`, each of which is one case on one draw. */
#ifndef WORKER_DRAWS_H
#define WORKER_DRAWS_H

#include "worker/modules.h"
#include "worker/tolerance.h"

/* The turn-th of a seed's ordinary draws: threads, caches and placements go round. */
Draw draw_ordinary(uint64_t seed, int turn);

/* Gives the draw special values: each kind in turn and then all together, first densely and then
 * ever more sparsely. False if the job has none for this case. */
bool draw_special(Draw *draw, const Job *job, const Library *library, int turn);

/* Checks the job's case on the draw, which it first records in the answer. `rigours`, if
 * not NULL, gathers what the checks of each buffer have amounted to, over several draws. */
bool draw_check(const Job *job, const Library *library, Draw draw, Rigour *rigours);

#endif
