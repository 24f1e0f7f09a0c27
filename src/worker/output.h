/* One output under check, for the files that do the checking. */
#ifndef WORKER_OUTPUT_H
#define WORKER_OUTPUT_H

#include "worker/ranges.h"
#include "worker/trial.h"

enum { NO_POISON = -1 };
/* The checked calls after which the marks of outputs, and of scratch, have all been used. */
enum { POISON_TURNS = 3, SCRATCH_TURNS = 5 };

typedef struct Output {
    Trial *trial;
    int index;
    const abba_buffer *declared;
    int poison;    /* a byte; an in-place buffer has none */
    bool thorough; /* what the ranges leave out is searched for poison */
    bool whole;    /* all of it is poisoned and fetched */
    Ranges ranges;
    int64_t length; /* as the latest call left it */
    char *kept;     /* one side's values, where an operator has no check of its own */
    size_t kept_bytes;
    int64_t kept_length;
    int kept_side;
    bool references_differ;
    uint64_t pieces;
    uint64_t digest, passed[2]; /* of the latest values; of what each side last passed with, or 0 */
    OutputError errors[2];      /* of those, against the references */
    OutputError model_error;    /* of the latest values */
} Output;

/* A check of any number of calls, all on the same inputs. */
typedef struct {
    Trial *trial;
    int count;
    Output each[ABBA_MAX_BUFFERS];
    bool modelled[2];     /* by contract... */
    abba_call models[2];  /* ...and the call that holds what its model gave */
    uint64_t verified[2]; /* by contract: the digest of what last passed its hook */
} Outputs;

static inline char *output_values(const Output *output, int64_t element) {
    return output->trial->buffers.each[output->index].host +
           (size_t)element * element_size(output->declared);
}

/* For a side that fails a contract. */
static inline const char *advice_for(int contract, int side) {
    return contract == side ? ""
                            : "; that is the other side's check, and --vary tolerance holds each "
                              "side to its own";
}

/* Records how much a contract's check of the output amounted to. */
static inline void output_weigh(const Output *output, int contract, Rigour found) {
    Trial *trial = output->trial;
    Rigour *rigour = &trial->rigours[output->index];
    if ((!trial->own_checks || contract == trial->contract_count - 1) && found > *rigour)
        *rigour = found;
}

/* poison.c. Only a call that can be repeated gets a NaN, since that may also be its result. */
bool poison_spread(Output *output, int side, bool repeatable);
bool poison_scratch(const Trial *trial);
/* Whether that element is the same NaN after a call with other poison. */
bool poison_is_result(Suspect suspect);
/* These fail the job where poison is left: in an element that is known to be wrong, or in any of a
 * stretch of floats. */
bool poison_absent_at(const Output *output, int64_t element);
bool poison_absent(const Output *output, int64_t first, int64_t count);

/* whole_checks.c: holds all the outputs to a contract's model and its verify hook. */
bool whole_checks_apply(Outputs *outputs, int contract, int side);
void whole_checks_end(Outputs *outputs);

#endif
