/* What the machine counts during a side's work, and the allocations. */
#include "worker/sampler/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Above the descriptors that a program expects to be free. */
enum { FIRST_EVENT_FD = 200 };

typedef struct {
    uint64_t count, enabled_ns, running_ns;
} Reading;

static struct {
    int file; /* 0 if there is none */
    uint64_t id;
    Reading start;
} events[LEDGER_EVENTS];
static Totals start;

/* The program may have closed the descriptor, and opened a file of its own under that number. */
static bool is_open(int event) {
    uint64_t id = 0;
    return events[event].file && ioctl(events[event].file, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == events[event].id;
}

static void open_event(int event) {
    struct perf_event_attr wanted = {.size = sizeof wanted,
                                     .type = ledger->events[event].type,
                                     .config = ledger->events[event].config,
                                     .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                    PERF_FORMAT_TOTAL_TIME_RUNNING,
                                     .inherit = 1,
                                     .inherit_thread = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    if (is_open(event))
        close(events[event].file);
    int file = (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    int moved = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, FIRST_EVENT_FD);
    if (moved < 0 || ioctl(moved, PERF_EVENT_IOC_ID, &events[event].id) != 0)
        ledger->totals[own_side].event_errors[event] = errno;
    events[event].file = moved < 0 ? 0 : moved;
    if (file >= 0)
        close(file);
}

void totals_start(void) {
    for (int i = 0; i < LEDGER_EVENTS && !ledger->period_ns; i++)
        open_event(i);
}

static bool read_event(int event, Reading *reading) {
    return is_open(event) && read(events[event].file, reading, sizeof *reading) == sizeof *reading;
}

static Totals totals_now(void) {
    struct rusage usage = {0};
    if (!ledger->period_ns)
        getrusage(RUSAGE_SELF, &usage);
    return (Totals){.wall_ns = nanoseconds(CLOCK_MONOTONIC),
                    .cpu_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID),
                    .faults = usage.ru_minflt + usage.ru_majflt,
                    .switches = usage.ru_nvcsw + usage.ru_nivcsw};
}

void totals_begin(void) {
    for (int i = 0; i < LEDGER_EVENTS; i++)
        read_event(i, &events[i].start);
    start = totals_now();
}

/* Where events outnumber the counters, each is counted for only a part of the time. */
void totals_end(int side) {
    Totals now = totals_now(), *totals = &ledger->totals[side];
    ADD(totals->wall_ns, now.wall_ns - start.wall_ns);
    ADD(totals->cpu_ns, now.cpu_ns - start.cpu_ns);
    ADD(totals->faults, now.faults - start.faults);
    ADD(totals->switches, now.switches - start.switches);
    for (int i = 0; i < LEDGER_EVENTS; i++) {
        Reading end, first = events[i].start;
        if (read_event(i, &end) && end.running_ns > first.running_ns)
            ADD(totals->events[i], (uint64_t)((double)(end.count - first.count) *
                                              (double)(end.enabled_ns - first.enabled_ns) /
                                              (double)(end.running_ns - first.running_ns)));
    }
}

/* getrusage would count the memory of the process that started this one. */
void totals_note_peak(int side) {
    FILE *status = fopen("/proc/self/status", "re");
    char line[256];
    while (status && fgets(line, sizeof line, status)) {
        unsigned long kibibytes = 0;
        if (sscanf(line, "VmHWM: %lu", &kibibytes) == 1 &&
            kibibytes << 10 > ledger->totals[side].peak_bytes)
            ledger->totals[side].peak_bytes = kibibytes << 10;
    }
    if (status)
        fclose(status);
}

static void note_allocation(size_t bytes) {
    static PER_THREAD uint32_t heap;
    int side = abba_sampler.side;
    if (side < 0 || ledger->period_ns)
        return;
    heap = heap ?: ADD(ledger->heap_count, 1) + 1;
    ADD(ledger->heaps[heap % LEDGER_HEAPS].calls[side], 1);
    ADD(ledger->heaps[heap % LEDGER_HEAPS].bytes[side], bytes);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define COUNTED(type, name, parameters, bytes, ...)        \
    EXPORTED type name parameters {                        \
        note_allocation(bytes);                            \
        return NEXT(__typeof__(&name), name)(__VA_ARGS__); \
    }

COUNTED(void *, malloc, (size_t size), size, size)
COUNTED(void *, calloc, (size_t count, size_t size), (count * size), count, size)
COUNTED(void *, realloc, (void *old, size_t size), size, old, size)
COUNTED(void *, memalign, (size_t alignment, size_t size), size, alignment, size)
COUNTED(void *, aligned_alloc, (size_t alignment, size_t size), size, alignment, size)
COUNTED(int, posix_memalign, (void **to, size_t alignment, size_t size), size, to, alignment, size)
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
