/* abba-turns.so, which is no part of the tool: preloaded, it makes two programs take turns.
 *
 * Google Benchmark reads a CPU clock last when it starts a timer, and last when it stops one. So
 * after every second reading nothing is being timed, and the program can wait unseen. */
#include "measure/runners/program_preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int (*next_clock)(clockid_t, struct timespec *);
static TurnNotes *notes;

/* A wrapper loads this too, and a child of the program may have other files under those numbers. */
__attribute__((constructor)) static void find_notes(void) {
    struct stat partner, file;
    next_clock = dlsym(RTLD_NEXT, "clock_gettime");
    if (fstat(TURN_SOCKET, &partner) != 0 || !S_ISSOCK(partner.st_mode) ||
        fstat(TURN_NOTES, &file) != 0 || file.st_nlink || file.st_size != sizeof *notes)
        return;
    void *shared = mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED, TURN_NOTES, 0);
    notes = shared == MAP_FAILED ? NULL : shared;
}

/* An allocator may ask for the time before any constructor has run. */
static int read_clock(clockid_t clock, struct timespec *time) {
    return next_clock ? next_clock(clock, time) : (int)syscall(SYS_clock_gettime, clock, time);
}

static double seconds_on(clockid_t clock) {
    struct timespec time = {0};
    read_clock(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The two clocks cannot be read at once. Their order makes sure that a lone thread never seems to
 * have had help. */
static TurnNotes totals_now(bool at_start) {
    struct rusage own, children;
    getrusage(RUSAGE_THREAD, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    double before = seconds_on(CLOCK_THREAD_CPUTIME_ID), all = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    double thread = at_start ? before : seconds_on(CLOCK_THREAD_CPUTIME_ID);
    all += (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e-6 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec);
    return (TurnNotes){.seconds = seconds_on(CLOCK_MONOTONIC),
                       .own_cpu = thread,
                       .other_cpu = all - thread,
                       .waits = own.ru_nvcsw,
                       .written = own.ru_oublock + children.ru_oublock};
}

static void note_turn(TurnNotes start) {
    TurnNotes end = totals_now(false);
    notes->seconds += end.seconds - start.seconds;
    notes->own_cpu += end.own_cpu - start.own_cpu;
    notes->other_cpu += end.other_cpu - start.other_cpu;
    notes->waits += end.waits - start.waits;
    notes->written = end.written;
    notes->turns++;
}

static void stay_on(int cpu, const cpu_set_t *allowed) {
    cpu_set_t one = {0};
    CPU_SET(cpu, &one);
    if (CPU_ISSET(cpu, allowed))
        sched_setaffinity(0, sizeof one, &one);
}

/* The two follow each other from CPU to CPU, since two CPUs are seldom equally fast. Each has its
 * own mask back for its turn, so that any thread that it starts may run anywhere. */
static void pass_turn(void) {
    cpu_set_t allowed = {0};
    int cpu = sched_getcpu();
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    stay_on(cpu, &allowed);
    if (send(TURN_SOCKET, &cpu, sizeof cpu, MSG_NOSIGNAL) == sizeof cpu) {
        while (recv(TURN_SOCKET, &cpu, sizeof cpu, 0) < 0 && errno == EINTR)
            continue;
        stay_on(cpu, &allowed);
    }
    if (known)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static _Thread_local enum { UNKNOWN, OWNER, OTHER } role __attribute__((tls_model("initial-exec")));
static bool timing;
static double timer_start, timed;
static TurnNotes turn_start;

static void take_role(void) {
    role = __sync_bool_compare_and_swap(&notes->owner, 0, gettid()) ? OWNER : OTHER;
    cpu_set_t allowed = {0};
    if (role == OWNER && notes->home && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        stay_on(notes->home - 1, &allowed);
    if (role == OWNER)
        turn_start = totals_now(true);
    else
        notes->other_timers = 1;
}

/* Gives the reading at a timer's stop that abba asked for, if it asked for one. */
static void steer(struct timespec *time) {
    static struct timespec start;
    static int step;
    if (timing)
        start = *time;
    if (timing || step == MOST_STEPS || notes->steps[step] == 0)
        return;
    int64_t ns = start.tv_nsec + (int64_t)(1e9 * notes->steps[step++]);
    *time = (struct timespec){start.tv_sec + ns / 1000000000, ns % 1000000000};
}

static void stop_timer(void) {
    timed += seconds_on(CLOCK_MONOTONIC) - timer_start;
    /* A forked child inherits the role. */
    if (timed < notes->least_turn || notes->owner != gettid())
        return;
    int kept = errno;
    note_turn(turn_start);
    pass_turn();
    turn_start = totals_now(true);
    timed = 0;
    errno = kept;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!notes || (clock != CLOCK_THREAD_CPUTIME_ID && clock != CLOCK_PROCESS_CPUTIME_ID))
        return read_clock(clock, time);
    if (role == UNKNOWN)
        take_role();
    if (role != OWNER)
        return read_clock(clock, time);
    timing = !timing;
    if (timing)
        timer_start = seconds_on(CLOCK_MONOTONIC);
    int result = read_clock(clock, time);
    steer(time);
    if (!timing)
        stop_timer();
    return result;
}

/* Recent releases start again without address randomisation, unless they cannot ask about it. One
 * layout for all rounds would be a bias that no interval shows. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int personality(unsigned long persona) {
    if (!notes || (uint32_t)persona != UINT32_MAX)
        return (int)syscall(SYS_personality, persona);
    errno = EINVAL;
    return -1;
}
