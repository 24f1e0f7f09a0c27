#include "worker/pinning.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static int list_threads(pid_t *threads, int most) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && count < most && (task = readdir(tasks));)
        if (task->d_name[0] != '.')
            threads[count++] = (pid_t)strtol(task->d_name, NULL, 10);
    if (tasks)
        closedir(tasks);
    return count;
}

static void pin(pid_t thread, int cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(thread, sizeof one, &one);
}

void spread_threads(void) {
    pid_t threads[CPU_SETSIZE];
    int count = list_threads(threads, CPU_SETSIZE), cpu = sched_getcpu();
    cpu_set_t allowed;
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) != count)
        return;
    for (int i = 0; i < count; cpu = (cpu + 1) % CPU_SETSIZE) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        /* Between two team sizes OpenMP ends and starts threads, which would inherit the first
         * thread's one CPU. Only a pool of two has no smaller team. */
        if (i > 0 || count == 2)
            pin(threads[i], cpu);
        i++;
    }
}

static cpu_set_t team_cpus;

static void pin_member(void *unused) {
    (void)unused;
    int place = gettid() != getpid();
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &team_cpus) && place-- == 0)
            pin(0, cpu);
}

void spread_team(const Library *library, int threads) {
    if (library->parallel && sched_getaffinity(0, sizeof team_cpus, &team_cpus) == 0 &&
        CPU_COUNT(&team_cpus) == 2 && threads == 2)
        library->parallel(pin_member, NULL, 2, 0);
}

void spread_release_caller(void) {
    if (CPU_COUNT(&team_cpus) > 0)
        sched_setaffinity(0, sizeof team_cpus, &team_cpus);
}
