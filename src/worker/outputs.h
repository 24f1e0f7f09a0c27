/* Holds the outputs of a call to the sides' operators: to each one's reference, or where it has
 * none, to the other side's output. */
#ifndef WORKER_OUTPUTS_H
#define WORKER_OUTPUTS_H

#include "worker/ranges.h"
#include "worker/trial.h"

typedef struct {
    Trial *trial;
    int index;
    abba_type type;
    int poison;
    bool thorough;
    Ranges ranges;
    double *kept; /* one side's values, where an operator has no reference */
    size_t kept_bytes;
    int kept_side;
    bool references_differ;
    uint64_t pieces;
    uint64_t passed[2]; /* the digest of what each side last passed with, or 0 */
} Output;

/* A check of any number of calls, all on the same inputs. */
typedef struct {
    int count;
    Output each[ABBA_MAX_BUFFERS];
} Outputs;

/* A thorough check covers all that a reference can give in about a second, and looks for poison in
 * the rest; any other takes a small sample. End it even if this fails the job. */
bool outputs_begin(Outputs *outputs, Trial *trial, bool thorough, uint64_t seed);
void outputs_end(Outputs *outputs);

/* One comes before the side's calls, and the other after. */
bool outputs_poison(Outputs *outputs);
bool outputs_check(Outputs *outputs, const Contestant *contestant);

/* The next side is not compared with any that was checked before. */
void outputs_forget(Outputs *outputs);

/* Says in the answer if the trial's checks so far could not have failed for some output. */
void outputs_note_unchecked(const Trial *trial);

#endif
