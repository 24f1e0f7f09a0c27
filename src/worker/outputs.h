/* Holds the outputs of a call to the sides' operators: to each one's reference, model and verify
 * hook, or where it has none of those, to the other side's output. */
#ifndef WORKER_OUTPUTS_H
#define WORKER_OUTPUTS_H

#include "worker/output.h"

/* A thorough check covers all that a reference can give in about a second, and looks for poison in
 * the rest; any other takes a small sample. End it even if this fails the job. */
bool outputs_begin(Outputs *outputs, Trial *trial, bool thorough, uint64_t seed);
void outputs_end(Outputs *outputs);

/* One comes before the side's calls, and the other after. The first also spoils the scratch, and
 * restores what is changed in place. */
bool outputs_poison(Outputs *outputs, int side, bool repeatable);
bool outputs_check(Outputs *outputs, const Contestant *contestant);

/* Adds to the answer how far off the side was in the check that it has just passed. */
void outputs_note_error(const Outputs *outputs, const Contestant *contestant);

/* The next side is not compared with any that was checked before. */
void outputs_forget(Outputs *outputs);

/* After a check that passed, finds whether the verify hooks would pass zeros too. */
void outputs_weigh_hooks(const Outputs *outputs);

/* Says in the answer if the trial's checks so far could not have failed for some output. */
void outputs_note_unchecked(const Trial *trial);

#endif
