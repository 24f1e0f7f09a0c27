#include "measure/profiler.h"

#include "measure/explain/binary.h"
#include "side/worker_process.h"
#include "system/host.h"
#include "system/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#define CASE_SECONDS 2.0

enum { FEWEST_ROUNDS = 5, MOST_ROUNDS = 400 };
/* Rounds that count take no samples, since those would be counted too. */
enum { COUNTING_ROUNDS = 3, COUNT_EVERY = 6 };
/* A long round is sampled more thinly, so that even its deepest stacks fit in the ledger. */
enum { SHORTEST_PERIOD_NS = 125000, MOST_SAMPLES = LEDGER_WORDS / DEEPEST_STACK / 2 };

static void profile_free(Profile *profile) {
    for (guint i = 0; i < 2 * profile->counters->len; i++)
        g_array_unref(g_array_index(profile->counters, Counter, i / 2).values[i % 2]);
    g_array_unref(profile->counters);
    g_array_unref(profile->ticks);
    g_ptr_array_unref(profile->stacks);
    g_free(profile);
}

Profiler *profiler_new(double budget, GError **error) {
    if (!binary_check_support(error))
        return NULL;
    g_autofree char *path = helper_path("abba-sampler.so");
    int library = open(path, O_RDONLY | O_CLOEXEC);
    if (library < 0) {
        fail(error, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    Profiler profiler = {g_ptr_array_new_with_free_func((GDestroyNotify)profile_free), budget,
                         symbols_new(), library};
    return g_memdup2(&profiler, sizeof profiler);
}

void profiler_free(Profiler *profiler) {
    g_ptr_array_unref(profiler->profiles);
    symbols_free(profiler->symbols);
    close(profiler->library);
    g_free(profiler);
}

static bool was_timed(const Task *task) {
    bool any = false;
    for (guint i = 0; i < task->cases->len; i++) {
        Benchmark *const *sides = ((const CaseRun *)task->cases->pdata[i])->sides;
        any |= sides[0] && sides[1] && sides[0]->outcome == OUTCOME_TIMED &&
               sides[1]->outcome == OUTCOME_TIMED && sides[1]->samples->len;
    }
    return any;
}

static Profile *profile_new(const Task *task) {
    Benchmark *const *first = ((const CaseRun *)task->cases->pdata[0])->sides;
    Profile profile = {g_intern_string(task->cases->len == 1 ? first[1]->name : WHOLE_PROGRAM),
                       .stacks = g_ptr_array_new_with_free_func(g_free),
                       .ticks = g_array_new(FALSE, FALSE, sizeof(Tick)),
                       .counters = g_array_new(FALSE, FALSE, sizeof(Counter))};
    return g_memdup2(&profile, sizeof profile);
}

/* The first round counts, and shows how long one takes. */
static bool run_rounds(Profiler *profiler, const Runner *runner, LiveRun *run, Task *task,
                       Profile *profile, double seconds, GError **error) {
    g_autoptr(GHashTable) stacks = stack_set_new();
    g_autofree char *library = g_strdup_printf("/proc/%d/fd/%d", getpid(), profiler->library);
    double deadline = seconds_now() + seconds, round_seconds = 0;
    for (guint round = 0; round < MOST_ROUNDS; round++) {
        double start = seconds_now();
        bool late = start + round_seconds > deadline;
        if (late && profile->rounds >= FEWEST_ROUNDS)
            break;
        bool counts =
            !round || (!late && round % COUNT_EVERY == 0 && round / COUNT_EVERY < COUNTING_ROUNDS);
        double period_ns =
            fmax(SHORTEST_PERIOD_NS, 1e9 * round_seconds * ceil(host_cpus()) / MOST_SAMPLES);
        progress("sampling %s, round %u", profile->name, round + 1);
        g_auto(Sampling)
            sampling = {.library = library, .symbols = profiler->symbols, .round = round};
        if (!sampling_open(&sampling, counts ? 0 : (gint64)period_ns, error) ||
            !runner->sample(run, task, &sampling, error))
            return false;
        round_seconds = seconds_now() - start;
        profile->by_printout = sampling.by_printout;
        if (counts)
            sampling_add_counts(&sampling, profile);
        else
            sampling_add_ticks(&sampling, profile, stacks);
    }
    return true;
}

void profiler_run(Profiler *profiler, const Runner *runner, LiveRun *run) {
    double seconds = isnan(profiler->budget) ? CASE_SECONDS : profiler->budget / run->tasks->len;
    for (guint i = 0; i < run->tasks->len && !is_interrupted(); i++) {
        Task *task = run->tasks->pdata[i];
        if (!was_timed(task))
            continue;
        Profile *profile = profile_new(task);
        g_ptr_array_add(profiler->profiles, profile);
        g_autoptr(GError) fault = NULL;
        if (run_rounds(profiler, runner, run, task, profile, seconds, &fault) ||
            (is_interrupted() && profile->rounds >= FEWEST_ROUNDS))
            continue;
        profile->fault = g_intern_string(fault->message);
        profile->failed = error_kind(fault) == ERROR_CASE_FAILED;
    }
    progress_clear();
    symbols_tidy(profiler->symbols);
}
