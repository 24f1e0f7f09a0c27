/* Keeps a kernel's threads from sharing a CPU. */
#ifndef WORKER_PINNING_H
#define WORKER_PINNING_H

#include "worker/modules.h"

/* If this process has one thread for each CPU that it may use, pins each to its own. On a loaded
 * machine the scheduler may put two on one CPU, where each spins through its time slice waiting
 * for the other. With fewer threads there is a choice of CPUs, and the scheduler makes it best. */
void spread_threads(void);

/* The same for an OpenMP team of two on two CPUs, where the other side has threads of its own.
 * The calling thread serves both, so it is set free again after each slice. */
void spread_team(const Library *library, int threads);
void spread_release_caller(void);

#endif
