/* The values at which kernels break: zeros, subnormals, infinities, NaNs, extremes, and large ones
 * that cancel. */
#ifndef WORKER_SPECIAL_H
#define WORKER_SPECIAL_H

#include "worker/protocol.h"

/* Those that the job may put in one buffer of the call, as bits of a domain. */
unsigned special_domain(const Job *job, const abba_operator *op, const abba_call *call, int buffer);

/* Changes the call's seeded inputs, which must be unlocked, as the job's draw says. */
void special_spread(const Job *job, const abba_operator *op, const abba_call *call);

#endif
