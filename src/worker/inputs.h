/* The values of a call's inputs: from a file, the operator's hook, or a seeded pattern. */
#ifndef WORKER_INPUTS_H
#define WORKER_INPUTS_H

#include "worker/protocol.h"

/* Fills those in the set, one bit each. Only a file can fail the job. */
bool inputs_fill(const abba_operator *op, const abba_call *call, unsigned inputs);

/* Fills a stretch of an input by its pattern. */
void inputs_fill_part(const abba_operator *op, const abba_call *call, int buffer, int64_t first,
                      int64_t count);

#endif
