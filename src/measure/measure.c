#include "measure/measure.h"

#include "measure/profiler.h"
#include "measure/schedule.h"
#include "system/terminal.h"

#include <math.h>

static const Runner *const runners[] = {[SIDE_MODULES] = &module_runner,
                                        [SIDE_PROGRAM] = &program_runner,
                                        [SIDE_COMMAND] = &command_runner,
                                        [SIDE_PYTHON] = &python_runner};

static void describe_run(const LiveRun *run) {
    const Plan *plan = &run->plan;
    for (guint i = 0; i < run->record->sides->len; i++) {
        Side *side = record_side(run->record, i);
        side_format(side, "seed", "%" G_GUINT64_FORMAT, plan->seed);
        if (!run->record->paired)
            continue;
        side_format(side, "margin", "%.15g", plan->goal.margin);
        side_format(side, "cases", "%u", MAX(plan->goal.sharing, 1));
    }
}

/* What `abba merge` checks. It comes before the rounds, while the source is what was built. */
static void describe_shard(LiveRun *run) {
    Shard shard = run->plan.shard;
    for (guint i = 0; i < run->record->sides->len; i++) {
        g_autofree char *code = live_side_code(run->sides[i]);
        side_format(record_side(run->record, i), "shard", "%u/%u", shard.index, shard.count);
        side_set(record_side(run->record, i), "code", code);
    }
    guint cases = 0;
    for (guint i = 0; i < run->tasks->len; i++)
        cases += ((const Task *)run->tasks->pdata[i])->cases->len;
    warnings_add(run->warnings, WARNING_SHARD, NULL,
                 "this is shard %u/%u, with %u of the run's %u cases; `abba merge` joins the "
                 "shards that --out saved",
                 shard.index, shard.count, cases, run->record->roster->len);
}

bool measure_more(Record *record, const Plan *plan, const LiveSide *before, const LiveSide *after,
                  GError **error) {
    const Runner *runner = runners[after->kind];
    if (before && before->kind != after->kind)
        return fail(error, "the before side is %s and the after side %s: they cannot be paired",
                    side_kind_name(before->kind), side_kind_name(after->kind));
    if ((after->kind == SIDE_MODULES) != (plan->suite != NULL))
        return plan->suite ? fail(error, "%s lists its own cases, so it takes no suite",
                                  side_kind_name(after->kind))
                           : fail(error, "a module needs a suite: name one");
    g_autoptr(GPtrArray) warnings = warnings_new(), tasks = g_ptr_array_new();
    LiveRun run = {*plan, 1, {before ?: after, after}, record, warnings, tasks, NULL};
    run.plan.timeout = plan->timeout > 0 ? plan->timeout : runner->timeout;
    if (isnan(plan->budget)) {
        run.plan.budget = plan->goal.most ? INFINITY : runner->budget;
        run.sure_rounds = runner->sure_rounds;
    }
    run.sure_rounds = plan->profiler ? PAIRED_FIRST_LOOK : run.sure_rounds;
    bool sound = runner->open(&run, error);
    if (sound && plan->shard.count)
        describe_shard(&run);
    sound = sound && (plan->dry || schedule_rounds(runner, &run, error));
    if (sound && plan->profiler)
        profiler_run(plan->profiler, runner, &run);
    runner->close(&run);
    describe_run(&run);
    warnings_merge(record->warnings, warnings, "");
    return sound;
}

void mark_interrupt(Record *record) {
    if (!is_interrupted())
        return;
    warnings_add(record->warnings, WARNING_INTERRUPTED, NULL,
                 "the run was interrupted; these are the rounds that had finished");
    const GPtrArray *benchmarks = stored_side(record)->benchmarks;
    for (guint i = 0; i < benchmarks->len; i++) {
        Benchmark *after = benchmarks->pdata[i],
                  *before = side_find(record_side(record, 0), after->name) ?: after;
        if (after->samples->len || after->outcome != OUTCOME_TIMED ||
            before->outcome != OUTCOME_TIMED)
            continue;
        benchmark_end(before, OUTCOME_SKIPPED, "interrupted before its first round");
        benchmark_end(after, OUTCOME_SKIPPED, "interrupted before its first round");
    }
}

Record *measure(const Plan *plan, const LiveSide *before, const LiveSide *after, GError **error) {
    g_autoptr(Record) record = record_for_run(before != NULL);
    if (!measure_more(record, plan, before, after, error))
        return NULL;
    if (is_interrupted() && !stored_side(record)->benchmarks->len) {
        fail(error, "interrupted before the first round ended");
        return NULL;
    }
    mark_interrupt(record);
    return g_steal_pointer(&record);
}
