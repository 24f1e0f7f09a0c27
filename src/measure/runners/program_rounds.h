/* Turns what whole programs print, round after round, into a record. */
#ifndef MEASURE_RUNNERS_PROGRAM_ROUNDS_H
#define MEASURE_RUNNERS_PROGRAM_ROUNDS_H

#include "measure/runner.h"
#include "measure/runners/program_output.h"

typedef struct Pairing Pairing;

/* Gives the run its one task, whose cases are those that the programs print. */
Pairing *pairing_new(LiveRun *run);

/* Adds a round, with a printout for each side. A case gains a sample if both sides timed it and it
 * is not yet done. A program's fault fails all its cases, unless it is contained. False on a bad
 * rename, or if the filter leaves no case. */
bool pairing_add(Pairing *pairing, const Printout *printouts, GError **error);

/* Gives the record its one-sided and skipped cases, and warns of names that came and went. Frees
 * it. */
void pairing_finish(Pairing *pairing);

#endif
