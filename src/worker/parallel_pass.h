/* One untimed pass over a buffer: filling it, poisoning it, or searching it. */
#ifndef WORKER_PARALLEL_PASS_H
#define WORKER_PARALLEL_PASS_H

#include <stdint.h>

typedef void (*PassBody)(void *context, int64_t first, int64_t count);

/* Calls body on disjoint pieces that cover [0, count) and start at even places. A pass over
 * gigabytes is mostly page faults, so it uses every CPU, on threads that are gone on return. */
void parallel_pass(int64_t count, PassBody body, void *context);

#endif
