/* One case set up on one or two sides that share its buffers. */
#ifndef WORKER_TRIAL_H
#define WORKER_TRIAL_H

#include "worker/buffers.h"
#include "worker/modules.h"
#include "worker/tolerance.h"

typedef struct {
    _Alignas(64) abba_call call; /* so that its fields share cache lines alike on both sides */
    const Library *library;
    const abba_version *version;
    Plant plant;
    int side; /* in the job */
    bool prepared;
    bool computes;    /* only a yardstick may say that it does not */
    double launch_ns; /* the least that the host took to queue a call behind the gate, or 0 */
} Contestant;

/* A side's operator, and the case as that reads it. No version can reach this call. */
typedef struct {
    const abba_operator *op;
    abba_call call;
} Contract;

/* An element that seems unwritten, but may be a NaN with the poison's bits. */
typedef struct {
    const struct Output *output; /* NULL: there is none */
    int64_t element;
} Suspect;

typedef struct {
    Contestant contestants[2]; /* in a random order, so that no side owns a place in memory */
    const abba_operator *op;   /* the last side's, with room and alignment for both */
    abba_operator merged;      /* which is kept here */
    abba_call call;            /* with host addresses, for making inputs */
    Contract contracts[2];
    int count, contract_count;
    Rigour rigours[ABBA_MAX_BUFFERS];
    unsigned held;
    unsigned turn;        /* of the checked calls, which chooses their poison */
    unsigned writes_ones; /* the outputs, one bit each, that have had that NaN as a result */
    Suspect suspect;
    int latest;         /* the contestant that made the last untimed call... */
    bool keeps_scratch; /* ...and whether it makes the next, on the scratch that it left */
    bool own_checks;
    bool checks_cheaply; /* a thorough check has been made, and more can be afforded */
    bool files_aside;    /* seeded values stand in for the inputs that come from files */
    Buffers buffers;
    void *gaps[2];     /* in the heap, ahead of what each contestant prepares */
    double prepare_ns; /* what preparing them all took */
    int gate_failures; /* slices in which the gate gave way */
    bool gated;        /* calls are queued behind the device's gate */
    bool own_threads;  /* a side has a pool that is not OpenMP's */
    bool sides_differ; /* in threads or floating-point mode, so the pool must be told each time */
} Trial;

/* Sets up the job's case with the job's sides. Close the trial even if this ends the job. */
bool trial_open(Trial *trial, const Job *job, const Library *libraries, Placement placement);
void trial_close(Trial *trial);

/* Its inputs, one bit each. */
unsigned trial_inputs(const Trial *trial);

/* What a hook of that side's operator is given, for the present inputs. */
abba_call trial_contract_call(const Trial *trial, int contract);

/* Releases the sides and prepares them again, in the other order and after random gaps in the
 * heap, so that what they allocate lands elsewhere. */
bool trial_prepare_elsewhere(Trial *trial, uint64_t seed);

/* Puts the process in the side's floating-point mode and thread count. */
void trial_enter(const Trial *trial, const Contestant *contestant);
/* Undoes that, and fails the job if the side reported an error or left the mode changed. */
bool trial_leave(const Contestant *contestant);

/* The floating-point mode outside any side. */
uint64_t trial_own_mode(void);

/* Makes calls between those two, and times them on the device's clock. `extra`, if not NULL, is
 * called with `amount` after the last. A device that can delay spends that many nanoseconds
 * instead. */
bool trial_call(Trial *trial, Contestant *contestant, int64_t calls, void (*extra)(int64_t amount),
                int64_t amount, double *ns);

/* Visits each thread of the side's OpenMP pool, and fails the job if one was left in another
 * floating-point mode. Records how many there really are. */
bool trial_inspect_pool(const Trial *trial, const Contestant *contestant);

/* Opens the side's device of that name once, and gives NULL or why it is not here. */
const char *device_open(const abba_device *device, abba_note note);

/* Fills in the answer's times and ratios. `first_ns` holds each contestant's first call, and
 * `setup_ns` is what a round costs before any timing: one that is dear to start runs for longer. */
bool time_trial(Trial *trial, const Job *job, const double first_ns[2], double setup_ns);

#endif
