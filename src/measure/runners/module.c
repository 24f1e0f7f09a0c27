#include "measure/runners/module.h"

#include "judge/judge.h"
#include "measure/shard.h"
#include "side/worker_process.h"
#include "system/host.h"

#include <math.h>

/* What a worker needs beyond the buffers. */
#define WORKER_BYTES 64e6

typedef struct {
    const Plan *plan;
    const LiveSide *const *subjects;
    Record *record;
    Worker *workers[2];
    double free_memory;
} Survey;

void entry_end(Entry *entry, int side, Outcome outcome, const char *reason) {
    g_autofree char *text = g_utf8_make_valid(reason, -1);
    for (int i = 0; i < entry->side_count; i++)
        if (i == side || side < 0 || side >= entry->side_count)
            benchmark_end(entry->benchmarks[i], outcome, text);
    entry->finished = true;
}

char *entry_name(const Case *item, const Target *target) {
    return g_str_equal(target->device, "cpu")
               ? g_strdup(item->name)
               : g_strconcat(item->name, "/device=", target->device, NULL);
}

static double stored_median(const LiveSide *subject, const char *name) {
    if (!subject->stored)
        return NAN;
    const Side *side = stored_side(subject->stored);
    const char *version = side_get(side, "version");
    const Benchmark *stored = side_find(side, name);
    if (!stored || !g_str_equal(version ? version : "", subject->version))
        return NAN;
    return summarize(stored).median_ns;
}

static void join_side(const Survey *survey, Entry *entry, guint side, const Answer *answer) {
    const LiveSide *subject = survey->subjects[side];
    const Target *target = &subject->targets[entry->target];
    g_autofree char *name = entry_name(entry->item, target);
    Benchmark *benchmark = side_benchmark(record_side(survey->record, side), name);
    const abba_work *work = &answer->work;
    /* An alias stands for one row, which in a run on two devices is the last device's. */
    if (!benchmark->alias && entry->target == subject->target_count - 1)
        benchmark->alias = g_strdup(entry->item->alias);
    benchmark->items = work->items > 0 ? work->items : NAN;
    benchmark->bytes =
        work->bytes_read + work->bytes_written > 0 ? work->bytes_read + work->bytes_written : NAN;
    benchmark->flops = work->flops > 0 ? work->flops : NAN;
    benchmark->stored_ns = stored_median(subject, name);
    entry->work = *work;
    entry->targets[entry->side_count] = target;
    entry->benchmarks[entry->side_count++] = benchmark;
}

static void skip_if_unable(const Survey *survey, Entry *entry, double bytes) {
    for (int i = 0; i < entry->side_count; i++)
        if (target_absent(entry->targets[i]))
            entry_end(entry, i, OUTCOME_SKIPPED, target_absent(entry->targets[i]));
    if (entry->finished || bytes + WORKER_BYTES <= survey->free_memory)
        return;
    g_autofree char *reason =
        g_strdup_printf("needs %.1f GB of memory, and %.1f GB is free",
                        (bytes + WORKER_BYTES) / 1e9, survey->free_memory / 1e9);
    entry_end(entry, NO_SIDE, OUTCOME_SKIPPED, reason);
}

/* A case that the before side cannot read is new, and one whose operator the after side lacks is
 * removed. Anything else is the suite's mistake. */
static bool survey_case(const Survey *survey, Entry *entry, GError **error) {
    guint sides = survey->record->paired ? 2 : 1;
    double bytes = 0;
    for (guint side = 0; side < sides; side++) {
        Job job = {.kind = JOB_DESCRIBE, .side_count = 1};
        job.sides[0] = survey->subjects[side]->targets[entry->target].job_side;
        g_strlcpy(job.case_text, entry->item->text, sizeof job.case_text);
        const Exchange *reply = worker_run(survey->workers[side], &job, error);
        if (!reply)
            return false;
        const Answer *answer = &reply->answer;
        if (answer->status == STATUS_OK) {
            join_side(survey, entry, side, answer);
            bytes = (double)answer->buffer_bytes;
        } else if (side == sides - 1 &&
                   (entry->side_count == 0 || answer->status != STATUS_UNKNOWN_OPERATOR)) {
            return fail(error, "%s:%u: %s", survey->plan->suite->path, entry->item->line,
                        answer->reason);
        }
    }
    skip_if_unable(survey, entry, bytes);
    return true;
}

GArray *entries_create(const Plan *plan, const LiveSide *const *subjects, Record *record,
                       GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (int target = 0; target < subjects[0]->target_count; target++) {
        g_autoptr(Worker) first = worker_new(plan->timeout);
        g_autoptr(Worker) second = worker_new(plan->timeout);
        Survey survey = {plan, subjects, record, {first, second}, host_free_memory()};
        for (guint i = 0; i < plan->cases->len; i++) {
            if (!shard_takes(plan, i))
                continue;
            Entry entry = {.item = plan->cases->pdata[i], .target = target};
            if (!survey_case(&survey, &entry, error))
                return NULL;
            g_array_append_val(entries, entry);
        }
    }
    return g_steal_pointer(&entries);
}
