/* Turns what two programs print, round after round, into a paired record. */
#ifndef MEASURE_RUNNERS_PROGRAM_ROUNDS_H
#define MEASURE_RUNNERS_PROGRAM_ROUNDS_H

#include "judge/judge.h"
#include "measure/runners/program_output.h"

typedef struct Pairing Pairing;

/* Fills the two sides of `record`. It takes the margin, the glob and the renames from the options,
 * and borrows both. */
Pairing *pairing_new(Record *record, const JudgeOptions *options);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

/* Adds a round, before's printout first. A case gains a sample if both sides timed it and it is not
 * yet decided. A program's fault fails all its cases, unless it is contained. False on a bad
 * rename, or if the glob leaves no case. */
bool pairing_add(Pairing *pairing, const Printout printouts[2], GError **error);

/* How many cases are on both sides, and how many of those more rounds could still decide. */
guint pairing_shared(const Pairing *pairing);
guint pairing_open(const Pairing *pairing);

/* Gives the record its one-sided and skipped cases, and warns of names that came and went. */
void pairing_finish(Pairing *pairing);

#endif
