#include "measure/schedule.h"

#include "judge/paired.h"
#include "side/worker_process.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

enum { ROUNDS_ALONE = 10 };

typedef struct {
    const Plan *plan;
    GArray *entries;
    guint sharing;
    Record *record;
    abba_caches caches;
    Worker *worker;
    GPtrArray *served;   /* the entries that the living worker has run */
    double lost_seconds; /* on rounds that gave no time; a hang must not eat the others' budget */
    bool warned_of_threads;
} Schedule;

/* The log holds what was judged, to the digit. Six digits are far finer than any noise. */
static double to_six_digits(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.6g", value), NULL);
}

/* Seeds depend on the case's text and its round alone, so a filtered run replays a full one's. */
static Job job_for(const Schedule *schedule, const Entry *entry) {
    const Plan *plan = schedule->plan;
    guint64 seed = abba_random(plan->seed, g_str_hash(entry->item->text));
    Job job = {
        .kind = plan->check_only ? JOB_VERIFY : JOB_ROUND,
        .side_count = entry->side_count,
        .input_seed = seed,
        .order_seed = abba_random(seed, 100 + entry->rounds),
        .caches = schedule->caches,
        .thorough = entry->rounds == 0,
        .cold = plan->cold,
    };
    g_strlcpy(job.case_text, entry->item->text, sizeof job.case_text);
    g_strlcpy(job.device, entry->targets[0]->device, sizeof job.device);
    for (int i = 0; i < entry->side_count; i++)
        job.sides[i] = entry->targets[i]->job_side;
    return job;
}

/* On the CPU a round has a process to itself. A device's context takes far longer to create than
 * a round to run, so there one process runs a round of each case, and never two of the same. */
static void renew_worker(Schedule *schedule, Entry *entry) {
    GPtrArray *served = schedule->served;
    const Entry *last = served->len ? served->pdata[served->len - 1] : NULL;
    if (!last || g_str_equal(entry->targets[0]->device, "cpu") ||
        memcmp(last->targets, entry->targets, sizeof entry->targets) != 0 ||
        g_ptr_array_find(served, entry, NULL)) {
        worker_kill(schedule->worker);
        g_ptr_array_set_size(served, 0);
    }
    g_ptr_array_add(served, entry);
}

static void add_round(Schedule *schedule, Entry *entry, const Answer *answer) {
    for (int i = 0; i < entry->side_count; i++) {
        Sample *sample =
            benchmark_add(entry->benchmarks[i], to_six_digits(answer->ns[i]), answer->calls);
        if (i == 1) {
            sample->median_ratio = to_six_digits(answer->median_ratio);
            sample->total_ratio = to_six_digits(answer->total_ratio);
        }
        int asked = entry->targets[i]->job_side.threads;
        if (answer->threads[i] && answer->threads[i] != asked && !schedule->warned_of_threads) {
            warnings_add(schedule->record->warnings, "threads", NULL,
                         "%d threads were asked for, but OpenMP gave %d", asked,
                         answer->threads[i]);
            schedule->warned_of_threads = true;
        }
    }
}

static bool is_finished(const Schedule *schedule, const Entry *entry) {
    const Plan *plan = schedule->plan;
    if (plan->rounds && entry->rounds >= plan->rounds)
        return true;
    if (entry->side_count == 1 || plan->all_rounds)
        return !plan->rounds && entry->rounds >= ROUNDS_ALONE;
    return entry->rounds >= PAIRED_LAST_LOOK ||
           paired_is_decided(entry->benchmarks[1], schedule->sharing, plan->margin);
}

/* The after side must be right even where the before side cannot run. */
static bool check_after_alone(Schedule *schedule, Entry *entry, Job job, GError **error) {
    /* A yardstick lacks many operators, and the after side is checked in full beside the others. */
    job.thorough = !*job.sides[0].version;
    job.kind = JOB_VERIFY;
    job.side_count = 1;
    job.sides[0] = job.sides[1];
    g_autoptr(Worker) worker = worker_new(schedule->plan->timeout);
    const Exchange *reply = worker_run(worker, &job, error);
    if (reply && reply->answer.status == STATUS_FAILED)
        entry_end(entry, 1, OUTCOME_FAILED, reply->answer.reason);
    return reply;
}

static bool end_entry(Schedule *schedule, Entry *entry, const Job *job, const Answer *answer,
                      GError **error) {
    bool skipped = answer->status == STATUS_SKIPPED || answer->status == STATUS_OTHER_BUFFERS;
    entry_end(entry, answer->side, skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED, answer->reason);
    if (answer->status == STATUS_OTHER_BUFFERS) {
        side_set(record_side(schedule->record, 0), "buffers", "as they were");
        side_set(record_side(schedule->record, 1), "buffers", "changed");
    }
    return !skipped || answer->side != 0 || entry->side_count == 1 ||
           check_after_alone(schedule, entry, *job, error);
}

static bool run_round(Schedule *schedule, Entry *entry, GError **error) {
    double start = seconds_now();
    Job job = job_for(schedule, entry);
    renew_worker(schedule, entry);
    const Exchange *reply = worker_run(schedule->worker, &job, error);
    if (!reply)
        return false;
    const Answer *answer = &reply->answer;
    entry->rounds++;
    if (answer->status != STATUS_OK) {
        schedule->lost_seconds += seconds_now() - start;
        return end_entry(schedule, entry, &job, answer, error);
    } else if (schedule->plan->check_only) {
        entry->finished = true;
    } else {
        add_round(schedule, entry, answer);
        entry->finished = is_finished(schedule, entry);
    }
    /* The first round's thorough check says little about the cost of the next. */
    entry->last_seconds = job.thorough ? 0 : seconds_now() - start;
    entry->seconds += seconds_now() - start;
    return true;
}

/* Cases take turns until the first look. After it, the one that has had the least time goes next,
 * so that a slow case cannot starve the quick ones; a device's cases keep taking turns. */
static double claim(const Entry *entry) {
    if (entry->rounds < PAIRED_FIRST_LOOK)
        return (double)entry->rounds - PAIRED_FIRST_LOOK;
    return g_str_equal(entry->targets[0]->device, "cpu") ? entry->seconds : entry->rounds * 0.05;
}

/* Every case gets its first round, whatever the budget: a wrong kernel must never slip through. */
static Entry *next_entry(const Schedule *schedule, double seconds_left, guint *finished) {
    Entry *next = NULL;
    *finished = 0;
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = &g_array_index(schedule->entries, Entry, i);
        *finished += entry->finished;
        if (!entry->finished && (entry->rounds == 0 || entry->last_seconds < seconds_left) &&
            (!next || claim(entry) < claim(next)))
            next = entry;
    }
    return next;
}

bool schedule_rounds(const Plan *plan, GArray *entries, guint sharing, Record *record,
                     GError **error) {
    g_autoptr(Worker) worker = worker_new(plan->timeout);
    g_autoptr(GPtrArray) served = g_ptr_array_new();
    Schedule schedule = {plan, entries, sharing, record, host_caches(), worker, served, 0, false};
    double start = seconds_now(), shown = -INFINITY;
    g_autoptr(GError) fault = NULL;
    while (!fault && !is_interrupted()) {
        double elapsed = seconds_now() - start - schedule.lost_seconds;
        guint finished = 0;
        Entry *entry = next_entry(&schedule, plan->budget - elapsed, &finished);
        if (!entry)
            break;
        /* A terminal that redraws often is itself a source of noise. */
        if (!plan->silent && elapsed - shown > 0.25) {
            progress("%u of %u cases done, %.0f of %.0f s, round %u of %s", finished, entries->len,
                     elapsed, plan->budget, entry->rounds + 1, entry->benchmarks[0]->name);
            shown = elapsed;
        }
        run_round(&schedule, entry, &fault);
    }
    progress_clear();
    if (!fault || is_interrupted())
        return true;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}
