/* abba-sampler.so: what its files share. It needs no privilege and no hardware counter. */
#ifndef WORKER_SAMPLER_SAMPLER_H
#define WORKER_SAMPLER_SAMPLER_H

#include "worker/sampler_protocol.h"

#include <dlfcn.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
#define ADD(total, amount) __atomic_fetch_add(&(total), amount, __ATOMIC_RELAXED)

/* The function that this library stands in front of. It may be called before any constructor. */
#define NEXT(type, name)                                    \
    __extension__({                                         \
        static void *next_;                                 \
        (type)(next_ ?: (next_ = dlsym(RTLD_NEXT, #name))); \
    })

extern EXPORTED Sampler abba_sampler;
extern Ledger *ledger; /* NULL in a process that is not to be watched */
extern int own_side;

/* It goes past any other preloaded library. */
int64_t nanoseconds(clockid_t clock);

/* Each sets up the process, and must be called again in a forked child. */
void ticks_start(void);
void totals_start(void);
void stacks_start(void);

/* Once in a round, before any side's work: finds the ledger's `interrupt_ns`. */
void ticks_calibrate(void);

/* A thread takes no sample between these two. */
void ticks_pause(void);
void ticks_resume(void);

/* From a signal handler: adds the stack that it interrupted at `address` to the ledger. */
void stack_record(int side, void *address, int64_t ns);

void totals_begin(void);
void totals_end(int side);
void totals_note_peak(int side);

#endif
