/* Keeps a kernel's threads from sharing a CPU. On a loaded machine the scheduler may put two on
 * one, where each spins through its time slice waiting for the other. */
#ifndef WORKER_PINNING_H
#define WORKER_PINNING_H

#include "worker/trial.h"

#include <sched.h>

/* The CPU for the index-th of `threads`, counting from CPU `first`; or -1 unless there is one for
 * each and none to spare. Spare CPUs are a choice, which the scheduler makes best. A quota changes
 * neither rule: it limits time and grants no CPU, and containers that chose would choose alike. */
int pinning_cpu(const cpu_set_t *allowed, int first, int threads, int index);

/* Moves the caller to a CPU by lot, and leaves it free. CPUs differ from moment to moment, so two
 * processes that are to be compared start on the same. */
void pinning_visit(uint64_t lot);

/* Pins the process's threads, unless the user binds them or OpenMP keeps replacing them: a new
 * thread inherits the caller's one CPU. It may call the sides to find out, and so fail the job. */
bool pinning_start(Trial *trial);
/* Beside a side with threads of its own, only the other's team is pinned, a slice at a time. */
void pinning_enter(const Contestant *contestant);
void pinning_leave(void);
/* Frees them all. False if a thread was replaced after all, which spoils the times. */
bool pinning_stop(Trial *trial);

#endif
