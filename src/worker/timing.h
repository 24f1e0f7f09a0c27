/* Times the sides of a trial in short slices, in random order. */
#ifndef WORKER_TIMING_H
#define WORKER_TIMING_H

#include "worker/trial.h"

/* Fills in the answer's times and ratios. `first_ns` holds each contestant's first call, and
 * `setup_ns` is what a round costs before any timing: one that is dear to start runs for longer. */
bool time_trial(Trial *trial, const Job *job, const double first_ns[2], double setup_ns);

#endif
