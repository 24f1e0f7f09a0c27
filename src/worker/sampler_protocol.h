/* What the tool shares with abba-sampler.so, which it preloads into all that `abba explain` runs.
 * Every process maps one Ledger and adds to it, so nothing is lost however a process ends. */
#ifndef WORKER_SAMPLER_PROTOCOL_H
#define WORKER_SAMPLER_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

/* Its value is the side's digit, and then the ledger's path. */
#define LEDGER_VARIABLE "ABBA_LEDGER"

enum { LEDGER_OBJECTS = 1024, LEDGER_PATH_SIZE = 1023, LEDGER_HEAPS = 256, LEDGER_EVENTS = 4 };
enum { LEDGER_WORDS = 1 << 23, DEEPEST_STACK = 96 };

/* A frame is one word: an object's number, above an address as that object's file has it. */
enum { ADDRESS_BITS = 48, UNKNOWN_OBJECT = 0xffff };

/* What part of a process is the side's work. */
typedef enum {
    SCOPE_PROCESS,
    SCOPE_TIMERS, /* where a timer of Google Benchmark's runs */
    SCOPE_CALLS,  /* what the worker marks, through a Sampler */
} Scope;

/* Sums over the scope. */
typedef struct {
    uint64_t wall_ns, cpu_ns; /* the latter of the thread that entered it */
    uint64_t faults, switches, peak_bytes;
    uint64_t events[LEDGER_EVENTS];
    int event_errors[LEDGER_EVENTS]; /* an errno */
    uint64_t sampler_ns;             /* the CPU time that sampling took */
    uint64_t tail_ns;                /* and that threads used after their last sample */
} Totals;

/* A sample is this word and then its frames, the innermost first. */
typedef struct {
    uint64_t ns : 48, depth : 15, side : 1; /* `ns` is the CPU time that it stands for */
} SampleHead;

typedef struct {
    Scope scope;
    int64_t period_ns; /* between a thread's samples, on average; 0 counts and takes none */
    struct {
        uint32_t type, config; /* as perf_event_open takes them */
    } events[LEDGER_EVENTS];

    /* The processes fill in the rest. Each count may run past its limit. */
    Totals totals[2];
    int64_t interrupt_ns; /* what a sample costs its thread outside the handler */
    uint32_t heap_count, object_count;
    uint64_t word_count;
    struct {
        _Alignas(64) uint64_t calls[2], bytes[2];
    } heaps[LEDGER_HEAPS]; /* allocations, apart for each thread so that none waits for another */
    struct {
        bool is_program;
        char path[LEDGER_PATH_SIZE];
    } objects[LEDGER_OBJECTS];
    uint64_t words[LEDGER_WORDS];
} Ledger;

/* The library exports one as `abba_sampler`. */
typedef struct {
    volatile int side; /* whose work all threads are doing; negative for nobody's */
    /* What happens between these two is added to the side's totals. */
    void (*begin)(void);
    void (*end)(int side);
    void (*note_peak)(int side);
} Sampler;

#endif
