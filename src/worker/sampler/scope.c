/* Joins the ledger, and says when the process is doing a side's work. */
#include "worker/sampler/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

Sampler abba_sampler = {-1, totals_begin, totals_end, totals_note_peak};
Ledger *ledger;
int own_side;

int64_t nanoseconds(clockid_t clock) {
    struct timespec time = {0};
    syscall(SYS_clock_gettime, clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void enter(void) {
    totals_begin();
    abba_sampler.side = own_side;
}

static void leave(void) {
    abba_sampler.side = -1;
    totals_end(own_side);
}

static void start_process(void) {
    int kept = errno;
    totals_start();
    if (ledger->period_ns) {
        stacks_start();
        ticks_start();
        ticks_calibrate();
    }
    if (ledger->scope == SCOPE_PROCESS)
        enter();
    errno = kept;
}

__attribute__((constructor)) static void join(void) {
    const char *value = getenv(LEDGER_VARIABLE);
    int file = value && *value ? open(value + 1, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void *shared = lseek(file, 0, SEEK_END) == sizeof *ledger
                       ? mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (shared == MAP_FAILED)
        return;
    own_side = *value == '1';
    ledger = shared;
    pthread_atfork(NULL, NULL, start_process);
    start_process();
}

__attribute__((destructor)) static void part(void) {
    if (ledger && ledger->scope == SCOPE_PROCESS)
        leave();
    if (ledger && ledger->scope == SCOPE_TIMERS)
        totals_note_peak(own_side);
}

/* Google Benchmark reads a CPU clock once as it starts a timer, and once as it stops it. */
static void toggle_timer(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int running;
    static PER_THREAD bool timing;
    timing = !timing;
    pthread_mutex_lock(&lock);
    if (timing && running++ == 0)
        enter();
    if (!timing && --running == 0)
        leave();
    pthread_mutex_unlock(&lock);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED int clock_gettime(clockid_t clock, struct timespec *time) {
    if (ledger && ledger->scope == SCOPE_TIMERS &&
        (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID))
        toggle_timer();
    return NEXT(__typeof__(&clock_gettime), clock_gettime)(clock, time);
}
