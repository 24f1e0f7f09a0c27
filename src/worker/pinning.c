#include "worker/pinning.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static cpu_set_t process_cpus;
static enum { NOTHING, PROCESS, TEAM } pinned;
static atomic_int enrolled;
static _Thread_local int place; /* in the order of joining a team; the caller's is 0 */

int pinning_cpu(const cpu_set_t *allowed, int first, int threads, int index) {
    for (int i = 0; i < CPU_SETSIZE && first >= 0; i++)
        if (CPU_ISSET((first + i) % CPU_SETSIZE, allowed) && index-- == 0)
            return threads == CPU_COUNT(allowed) ? (first + i) % CPU_SETSIZE : -1;
    return -1;
}

static void pin(pid_t thread, int cpu) {
    cpu_set_t one = {0};
    if (cpu >= 0)
        CPU_SET(cpu, &one);
    sched_setaffinity(thread, sizeof one, cpu >= 0 ? &one : &process_cpus);
}

static int list_threads(pid_t threads[CPU_SETSIZE]) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && count < CPU_SETSIZE && (task = readdir(tasks));)
        if (task->d_name[0] != '.')
            threads[count++] = (pid_t)strtol(task->d_name, NULL, 10);
    if (tasks)
        closedir(tasks);
    return count;
}

static void enrol(void *pin_too) {
    if (!place && gettid() != getpid())
        place = ++enrolled;
    if (pin_too)
        pin(0, pinning_cpu(&process_cpus, 0, CPU_COUNT(&process_cpus), place));
}

static bool has_team(const Contestant *contestant) {
    return contestant->library->parallel && !(contestant->version->flags & ABBA_OWN_THREADS);
}

/* Enrols each side's team after that many calls. gcc's OpenMP ends the threads that a smaller team
 * leaves idle, unless that team is the caller alone. So a pool needs two helpers to lose one, and
 * has lost one if more helpers enrol than it holds. */
static bool call_roll(Trial *trial, int calls) {
    double ns;
    int helpers = CPU_COUNT(&process_cpus) - 1;
    for (Contestant *each = trial->contestants; each < trial->contestants + trial->count; each++) {
        if (!has_team(each) || helpers < 2)
            continue;
        trial_enter(trial, each);
        trial_call(trial, each, calls, NULL, 0, &ns);
        each->library->parallel(enrol, NULL, (unsigned)each->call.threads, 0);
        if (!trial_leave(each))
            return false;
    }
    return true;
}

void pinning_visit(uint64_t lot) {
    if (sched_getaffinity(0, sizeof process_cpus, &process_cpus) != 0)
        return;
    int cpus = CPU_COUNT(&process_cpus);
    pin(0, pinning_cpu(&process_cpus, 0, cpus, (int)(lot % (uint64_t)cpus)));
    pin(0, -1);
}

bool pinning_start(Trial *trial) {
    if (trial->buffers.device || getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") ||
        getenv("GOMP_CPU_AFFINITY") || getenv("KMP_AFFINITY") ||
        sched_getaffinity(0, sizeof process_cpus, &process_cpus) != 0)
        return true;
    pid_t threads[CPU_SETSIZE];
    int cpus = CPU_COUNT(&process_cpus);
    if (!trial->own_threads && list_threads(threads) != cpus)
        return true;
    if (!call_roll(trial, 0) || !call_roll(trial, 1))
        return false;
    if (enrolled < cpus)
        pinned = trial->own_threads ? TEAM : PROCESS;
    int count = pinned == PROCESS ? list_threads(threads) : 0;
    for (int i = 0, first = sched_getcpu(); i < count; i++)
        pin(threads[i], pinning_cpu(&process_cpus, first, count, i));
    return true;
}

void pinning_enter(const Contestant *contestant) {
    int threads = contestant->call.threads;
    if (pinned == TEAM && has_team(contestant) && threads == CPU_COUNT(&process_cpus))
        contestant->library->parallel(enrol, &pinned, (unsigned)threads, 0);
}

void pinning_leave(void) {
    if (pinned == TEAM)
        pin(0, -1);
}

bool pinning_stop(Trial *trial) {
    if (pinned == NOTHING)
        return true;
    pinned = NOTHING;
    pid_t threads[CPU_SETSIZE];
    for (int i = list_threads(threads) - 1; i >= 0; i--)
        pin(threads[i], -1);
    return call_roll(trial, 0) && enrolled < CPU_COUNT(&process_cpus);
}
