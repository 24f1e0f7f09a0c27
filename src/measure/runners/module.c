/* The runner of modules: a round is one case, in a fresh worker that loads both sides. */
#include "measure/runners/module_record.h"
#include "side/worker_process.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

/* What a worker needs beyond the buffers. */
#define WORKER_BYTES 64e6

/* One case, on one device, at one step of a sweep. */
typedef struct {
    Task task;
    CaseRun run;
    const Case *item;
    int target, step;
    abba_work work;
    /* The sides of its jobs, as the record numbers them: only one, where only one has the case. */
    int side_count, sides[2];
} Entry;

typedef struct {
    abba_caches caches;
    double free_memory;
    Worker *worker;
    GPtrArray *served; /* the entries that the living worker has run */
    bool warned_of_threads;
} Modules;

static const Target *target_of(const LiveRun *run, const Entry *entry, int side) {
    return &run->sides[side]->targets[entry->target];
}

static JobSide job_side(const LiveRun *run, const Entry *entry, int side) {
    JobSide wanted = target_of(run, entry, side)->job_side;
    const char *sweep = run->plan.sweep,
               *value = sweep ? run->plan.steps[side ? entry->step : 0] : NULL;
    if (sweep && g_str_equal(sweep, "isa"))
        g_strlcpy(wanted.isa, value, sizeof wanted.isa);
    else if (sweep)
        wanted.threads = (int)g_ascii_strtoll(value, NULL, 10);
    return wanted;
}

/* `side` is a job's, or NO_SIDE for all. */
static void end_entry(const Entry *entry, int side, Outcome outcome, const char *reason) {
    g_autofree char *text = g_utf8_make_valid(reason, -1);
    for (int i = 0; i < entry->side_count; i++)
        if (i == side || side < 0 || side >= entry->side_count)
            benchmark_end(entry->run.sides[entry->sides[i]], outcome, text);
}

static double stored_median(const LiveSide *side, const char *name) {
    const Side *stored = side->stored ? stored_side(side->stored) : NULL;
    bool same = stored && g_str_equal(side_get(stored, "version") ?: "", side->version);
    return summarize(same ? side_find(stored, name) : NULL).median_ns;
}

static void join_side(const LiveRun *run, Entry *entry, int side, const char *name,
                      const Answer *answer) {
    const LiveSide *live = run->sides[side];
    const Target *target = target_of(run, entry, side);
    Benchmark *benchmark = entry->run.sides[side] =
        side_benchmark(record_side(run->record, side), name);
    g_autofree char *stored_name = case_name(entry->item, target->device);
    const abba_work *work = &answer->work;
    double bytes = work->bytes_read + work->bytes_written;
    /* An alias stands for one row, which in a run on two devices is the last device's. */
    if (!benchmark->alias && entry->target == live->target_count - 1 &&
        g_str_equal(name, stored_name))
        benchmark->alias = g_strdup(entry->item->alias);
    benchmark->items = work->items > 0 ? work->items : NAN;
    benchmark->bytes = bytes > 0 ? bytes : NAN;
    benchmark->flops = work->flops > 0 ? work->flops : NAN;
    benchmark->stored_ns = stored_median(live, stored_name);
    entry->work = *work;
    entry->task.name = benchmark->name;
    entry->sides[entry->side_count++] = side;
    if (answer->status == STATUS_OK && target_absent(target))
        end_entry(entry, entry->side_count - 1, OUTCOME_SKIPPED, target_absent(target));
}

static void skip_if_too_large(const Entry *entry, double bytes, double free_memory) {
    g_autofree char *reason = g_strdup_printf("needs %.1f GB of memory, and %.1f GB is free",
                                              (bytes + WORKER_BYTES) / 1e9, free_memory / 1e9);
    if (bytes + WORKER_BYTES > free_memory)
        end_entry(entry, NO_SIDE, OUTCOME_SKIPPED, reason);
}

/* A case that the before side refuses is new, and one whose operator the after side lacks is
 * removed. Any other refusal is the suite's mistake. A crash is no refusal: it fails the case. */
static bool list_case(LiveRun *run, Entry *entry, const char *name, Worker *const *workers,
                      GError **error) {
    int last = run->record->paired ? 1 : 0;
    const Answer *answers[2] = {0};
    bool refused[2] = {0};
    for (int side = 0; side <= last; side++) {
        Job job = {.kind = JOB_DESCRIBE, .side_count = 1, .sides = {job_side(run, entry, side)}};
        g_strlcpy(job.case_text, entry->item->text, sizeof job.case_text);
        const Exchange *reply = worker_run(workers[side], &job, error);
        if (!reply)
            return false;
        answers[side] = &reply->answer;
        refused[side] = reply->answer.status != STATUS_OK && !worker_died(workers[side]);
    }
    for (int side = 0; side <= last; side++) {
        const Answer *answer = answers[side];
        if (!refused[side] || run->plan.skip_lacking)
            join_side(run, entry, side, name, answer);
        else if (side < last && answer->status != STATUS_UNKNOWN_OPERATOR)
            warnings_add(run->warnings, "added", name, "the before side refuses it: %s",
                         answer->reason);
        if (answer->status == STATUS_OK || !entry->run.sides[side])
            continue;
        g_autofree char *reason = g_strconcat(
            refused[side] ? "it has no such case: " : "while describing the case: ", answer->reason,
            NULL);
        end_entry(entry, entry->side_count - 1, refused[side] ? OUTCOME_SKIPPED : OUTCOME_FAILED,
                  reason);
        entry->run.sides[side]->lacking = refused[side];
    }
    skip_if_too_large(entry, (double)answers[refused[last] ? 0 : last]->buffer_bytes,
                      ((Modules *)run->state)->free_memory);
    bool excused = run->plan.skip_lacking || answers[last]->status == STATUS_UNKNOWN_OPERATOR;
    return !refused[last] || (excused && !refused[0]) ||
           fail_as(error, ERROR_NO_SUCH_CASE, "%s:%u: %s", run->plan.suite->path, entry->item->line,
                   answers[last]->reason);
}

static bool list_cases(LiveRun *run, int target, int step, GError **error) {
    const Plan *plan = &run->plan;
    const char *device = run->sides[0]->targets[target].device;
    g_autoptr(Worker) first = worker_new(plan->timeout), second = worker_new(plan->timeout);
    for (guint i = 0; i < plan->cases->len; i++) {
        g_autofree char *plain = case_name(plan->cases->pdata[i], device);
        g_autofree char *name = name_at_step(plan, plain, step);
        guint owner = plan->shard.count ? shard_owner(i, plan->shard.count) : 0;
        if (owner)
            record_place(run->record, name, owner);
        if (owner != plan->shard.index)
            continue;
        Entry *entry = g_new(Entry, 1);
        *entry =
            (Entry){.task = {.cases = g_ptr_array_new(), .in_turn = !g_str_equal(device, "cpu")},
                    .item = plan->cases->pdata[i],
                    .target = target,
                    .step = step};
        g_ptr_array_add(entry->task.cases, &entry->run);
        g_ptr_array_add(run->tasks, entry);
        if (!list_case(run, entry, name, (Worker *[]){first, second}, error))
            return false;
    }
    return true;
}

static bool open_modules(LiveRun *run, GError **error) {
    Plan *plan = &run->plan;
    Modules modules = {host_caches(), host_free_memory(), worker_new(plan->timeout),
                       g_ptr_array_new(), false};
    run->state = g_memdup2(&modules, sizeof modules);
    int steps = step_count(plan), targets = run->sides[0]->target_count;
    plan->goal.sharing = plan->goal.sharing ?: plan->cases->len * (guint)(steps * targets);
    for (int i = 0; i < steps * targets; i++)
        if (!list_cases(run, i % targets, 1 + i / targets, error))
            return false;
    describe_modules(run);
    return true;
}

/* Seeds depend on the case's text and its round alone, so a filtered run replays a full one's. */
static Job job_for(const LiveRun *run, const Entry *entry) {
    const Modules *modules = run->state;
    guint64 seed = abba_random(run->plan.seed, g_str_hash(entry->item->text));
    Job job = {
        .kind = run->plan.check_only ? JOB_VERIFY : JOB_ROUND,
        .side_count = entry->side_count,
        .input_seed = seed,
        .order_seed = abba_random(seed, 100 + entry->run.sides[entry->sides[0]]->samples->len),
        .caches = modules->caches,
        .thorough = entry->task.rounds == 0,
        .cold = run->plan.cold,
    };
    g_strlcpy(job.case_text, entry->item->text, sizeof job.case_text);
    g_strlcpy(job.device, target_of(run, entry, 0)->device, sizeof job.device);
    for (int i = 0; i < entry->side_count; i++)
        job.sides[i] = job_side(run, entry, entry->sides[i]);
    return job;
}

/* On the CPU a round has a process to itself. A device's context takes far longer to create than
 * a round to run, so there one process runs a round of each case, and never two of the same. */
static void renew_worker(Modules *modules, Entry *entry) {
    GPtrArray *served = modules->served;
    const Entry *last = served->len ? served->pdata[served->len - 1] : NULL;
    if (!last || !entry->task.in_turn || last->target != entry->target ||
        last->step != entry->step || memcmp(last->sides, entry->sides, sizeof entry->sides) != 0 ||
        g_ptr_array_find(served, entry, NULL)) {
        worker_kill(modules->worker);
        g_ptr_array_set_size(served, 0);
    }
    g_ptr_array_add(served, entry);
}

static void add_round(LiveRun *run, const Entry *entry, const Job *job, const Answer *answer) {
    Modules *modules = run->state;
    for (int i = 0; i < entry->side_count; i++) {
        Benchmark *benchmark = entry->run.sides[entry->sides[i]];
        benchmark_add(benchmark, to_six_digits(answer->ns[i]), answer->calls);
        if (i == 1) {
            benchmark_add_value(benchmark, to_six_digits(answer->median_ratio), MEDIAN_RATIO);
            benchmark_add_value(benchmark, to_six_digits(answer->total_ratio), TOTAL_RATIO);
        }
        int asked = job->sides[i].threads;
        if (answer->threads[i] && answer->threads[i] != asked && !modules->warned_of_threads) {
            warnings_add(run->warnings, "threads", NULL,
                         "%d threads were asked for, but OpenMP gave %d", asked,
                         answer->threads[i]);
            modules->warned_of_threads = true;
        }
    }
}

/* The after side must be right even where the before side cannot run. */
static bool check_after_alone(const LiveRun *run, const Entry *entry, Job job, GError **error) {
    /* A yardstick lacks many operators, and the after side is checked in full beside the others. */
    job.thorough = !*job.sides[0].version;
    job.kind = JOB_VERIFY;
    job.side_count = 1;
    job.sides[0] = job.sides[1];
    g_autoptr(Worker) worker = worker_new(run->plan.timeout);
    const Exchange *reply = worker_run(worker, &job, error);
    if (reply && reply->answer.status == STATUS_FAILED)
        end_entry(entry, 1, OUTCOME_FAILED, reply->answer.reason);
    return reply;
}

static bool take_ending(LiveRun *run, const Entry *entry, const Job *job, const Answer *answer,
                        GError **error) {
    bool skipped = answer->status == STATUS_SKIPPED || answer->status == STATUS_OTHER_BUFFERS;
    end_entry(entry, answer->side, skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED, answer->reason);
    if (answer->status == STATUS_OTHER_BUFFERS) {
        side_set(record_side(run->record, 0), "buffers", "as they were");
        side_set(record_side(run->record, 1), "buffers", "changed");
    }
    return !skipped || answer->side != 0 || entry->side_count == 1 ||
           check_after_alone(run, entry, *job, error);
}

/* A round that gives no time costs nothing: a hang must not eat the other cases' budget. */
static bool run_round(LiveRun *run, Task *task, GError **error) {
    Modules *modules = run->state;
    Entry *entry = (Entry *)task;
    double start = seconds_now();
    Job job = job_for(run, entry);
    renew_worker(modules, entry);
    const Exchange *reply = worker_run(modules->worker, &job, error);
    if (!reply || reply->answer.status != STATUS_OK)
        return reply && take_ending(run, entry, &job, &reply->answer, error);
    if (!run->plan.check_only)
        add_round(run, entry, &job, &reply->answer);
    /* The first round's thorough check says little about the cost of the next. */
    task->next_seconds = job.thorough ? 0 : seconds_now() - start;
    task->seconds += seconds_now() - start;
    return true;
}

static void close_modules(LiveRun *run) {
    Modules *modules = run->state;
    for (guint i = 0; i < run->tasks->len; i++) {
        g_autofree Entry *entry = run->tasks->pdata[i];
        for (int k = 0; k < entry->side_count; k++) {
            int side = entry->sides[k];
            warn_if_under_floor(
                entry->run.sides[side],
                entry->side_count > 1 ? record_side(run->record, side)->label : NULL, &entry->work,
                entry->task.in_turn ? 0 : job_side(run, entry, side).threads, modules->caches,
                run->warnings);
        }
        g_ptr_array_unref(entry->task.cases);
    }
    worker_free(modules->worker);
    g_ptr_array_unref(modules->served);
    g_free(modules);
}

const Runner module_runner = {DEFAULT_TIMEOUT, INFINITY, 1, open_modules, run_round, close_modules};
