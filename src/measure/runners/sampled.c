#include "measure/runners/sampled.h"

#include "judge/summary.h"
#include "measure/runners/module_round.h"

#include <math.h>

#define MODULE_ROUND_SECONDS 0.1

static const char *const labels[] = {"before", "after"};

static bool side_failed(int side, const char *cause, GError **error) {
    return fail_as(error, ERROR_CASE_FAILED, "under the sampler, %s: %s",
                   side == 0 || side == 1 ? labels[side] : "a side", cause);
}

static bool run_job(const LiveRun *run, const Job *job, Sampling *sampling, GError **error) {
    g_auto(GStrv) settings = sampling_environment(sampling, NULL, 0, true);
    g_autoptr(Worker) worker = worker_new(run->plan.timeout);
    worker_add_settings(worker, settings);
    const Exchange *reply = worker_run(worker, job, error);
    if (!reply)
        return false;
    int side = job->profile.first_side;
    if (reply->answer.status != STATUS_OK)
        return side_failed(job->alone ? side : reply->answer.side, reply->answer.reason, error);
    sampling->calls[side] = sampling->calls[job->alone ? side : 1] = (double)reply->answer.calls;
    sampling_hold_objects(sampling);
    return true;
}

/* The sides run as they were timed: on the same kind of input, and together or alone. They are
 * always counted alone, since a process has only one peak of memory. */
bool sample_module(LiveRun *run, Task *task, Sampling *sampling, GError **error) {
    const Entry *entry = (Entry *)task;
    sampling->ledger->scope = SCOPE_CALLS;
    Job job = job_for(run, entry, sampling->round);
    job.kind = JOB_PROFILE;
    job.profile.counts = sampling_counts(sampling);
    job.profile.ns = 1e9 * fmax(MODULE_ROUND_SECONDS, task->next_seconds / 2);
    if (!job.profile.counts && !entry->run.sides[0]->alone)
        return run_job(run, &job, sampling, error);
    for (guint turn = 0; turn < 2; turn++) {
        int side = (int)((sampling->round + turn) % 2);
        Job own = job;
        own.alone = true;
        own.ordinary_pages = entry->run.sides[0]->alone;
        own.sides[0] = job.sides[side];
        own.side_count = side == 0 && entry->inputs_differ ? 2 : 1;
        own.profile.first_side = side;
        own.profile.ns /= job.profile.counts ? 4 : 2;
        if (!run_job(run, &own, sampling, error))
            return false;
    }
    return true;
}

/* The library also times iterations that it does not report, while it looks for their number. The
 * timers' total tells how many, unless the benchmark reports a time of its own making. */
static double iterations_of(const Duet *duet, guint side, const char *name, const Totals *totals) {
    const GArray *samples = duet->results[side]->samples;
    double calls = 0, ns = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        calls += (double)sample->calls;
        ns += sample->ns * (double)sample->calls;
    }
    double timed_ns = (double)(duet->cpu_time ? totals->cpu_ns : totals->wall_ns);
    return strstr(name, "/manual_time") ? calls : calls * timed_ns / ns;
}

/* The sampler comes first, so that it sees none of the other library's readings of the clock. */
bool sample_duet(DuetRequest request, Sampling *sampling, GError **error) {
    sampling->ledger->scope = SCOPE_TIMERS;
    LiveSide sides[] = {*request.sides[0], *request.sides[1]};
    g_auto(GStrv) before = sampling_environment(sampling, sides[0].environment, 0, false);
    g_auto(GStrv) after = sampling_environment(sampling, sides[1].environment, 1, false);
    g_autofree char *preload = g_strjoin(":", sampling->library, request.preload, NULL);
    sides[0].environment = before;
    sides[1].environment = after;
    request.sides = (const LiveSide *[]){&sides[0], &sides[1]};
    request.preload = preload;
    request.first = sampling->round % 2;
    request.seed = abba_random(request.seed, sampling->round);
    g_auto(Duet) duet = {0};
    if (!duet_run(&duet, &request, error))
        return false;
    for (guint s = 0; s < 2; s++) {
        const Totals *totals = &sampling->ledger->totals[s];
        if (duet.printouts[s].fault || !duet.results[s] || !duet.results[s]->samples->len)
            return side_failed((int)s, duet.printouts[s].fault ?: "it gave no time", error);
        if (!totals->wall_ns)
            return fail(error,
                        "the sampler cannot be preloaded into the %s side, as with a static "
                        "executable; link it dynamically",
                        labels[s]);
        sampling->calls[s] = iterations_of(&duet, s, request.names[s], totals);
    }
    return true;
}

/* Not in turns, in which a command may write to no file, and so not to the ledger. */
bool sample_commands(Session *session, Contender *const *contenders, Sampling *sampling,
                     GError **error) {
    sampling->ledger->scope = SCOPE_PROCESS;
    for (guint turn = 0; turn < 2; turn++) {
        guint side = (sampling->round + turn) % 2;
        Contender *contender = contenders[side];
        LiveSide sampled = *contender->side;
        g_auto(GStrv) environment = sampling_environment(sampling, sampled.environment, side, true);
        sampled.environment = environment;
        Lap lap;
        contender->sampled = &sampled;
        bool sound = session_run(session, contender, false, &lap, error);
        contender->sampled = NULL;
        g_prefix_error(error, "under the sampler, %s: ", labels[side]);
        if (!sound)
            return false;
        Totals *totals = &sampling->ledger->totals[side];
        totals->faults = lap.faults;
        totals->switches = lap.switches;
        totals->peak_bytes = (uint64_t)lap.peak_bytes;
        sampling->cpu_ns[side] = 1e9 * lap.cpu;
        sampling->calls[side] = 1;
    }
    return true;
}

/* Whether every run of each case printed the same number of iterations, or none. */
static bool has_fixed_counts(const Task *task) {
    for (guint i = 0; i < task->cases->len; i++) {
        Benchmark *const *sides = ((const CaseRun *)task->cases->pdata[i])->sides;
        for (guint s = 0; s < 2 && sides[0] && sides[1] && sides[0]->samples->len; s++)
            for (guint k = 0; k < sides[s]->samples->len; k++)
                if (g_array_index(sides[s]->samples, Sample, k).calls !=
                    g_array_index(sides[0]->samples, Sample, 0).calls)
                    return false;
    }
    return true;
}

/* A run that lasts as long as the clock says shows only each function's share. */
bool sample_whole_programs(LiveRun *run, const Task *task, Sampling *sampling, GError **error) {
    bool fixed = has_fixed_counts(task), single = task->cases->len == 1;
    if (!fixed && !single)
        return fail(error, "it runs several cases, and not always for the same number of "
                           "iterations, so its runs do not compare; have its command run one case, "
                           "or fix the number");
    Timing timing = {.shell = (const char *[]){DEFAULT_SHELL, NULL}};
    Contender sides[2];
    for (guint s = 0; s < 2; s++)
        sides[s] = (Contender){{.text = run->sides[s]->command}, .side = run->sides[s]};
    Session *session = session_new(&timing, run->plan.timeout, run->plan.seed + sampling->round);
    bool sound = sample_commands(session, (Contender *[]){&sides[0], &sides[1]}, sampling, error);
    session_free(session);
    for (guint s = 0; s < 2 && sound && single; s++) {
        const Benchmark *printed = ((const CaseRun *)task->cases->pdata[0])->sides[s];
        double work_ns = sampling->cpu_ns[s] - (double)sampling->ledger->totals[s].sampler_ns;
        sampling->calls[s] = fixed
                                 ? (double)MAX(g_array_index(printed->samples, Sample, 0).calls, 1)
                                 : work_ns / summarize(printed).median_ns;
    }
    sampling->by_printout = !fixed;
    if (sound && !sampling->round)
        warnings_add(run->warnings, "whole-runs", NULL,
                     "the program was sampled in whole runs, so its set-up and any case that "
                     "--filter leaves out are in the figures; %s",
                     !fixed ? "they are scaled to the time that it prints"
                            : "they hold only if it makes the same number of calls in every run");
    return sound;
}
