#include "measure/runners/own_cases.h"

#include "judge/match.h"
#include "measure/runners/module_record.h"
#include "system/host.h"

static void add_case(LiveRun *run, const char *name, const Benchmark *const *listed, gsize size) {
    OwnCase *item = g_malloc0(size);
    item->task = (Task){.name = g_intern_string(name), .cases = g_ptr_array_new()};
    g_ptr_array_add(item->task.cases, &item->run);
    g_ptr_array_add(run->tasks, item);
    for (guint s = 0; s < MIN(run->record->sides->len, 2); s++) {
        item->names[s] = listed[s] ? g_intern_string(listed[s]->name) : NULL;
        if (!listed[s] && !run->plan.skip_lacking)
            continue;
        item->run.sides[s] = side_benchmark(record_side(run->record, s), name);
        item->run.sides[s]->lacking = !listed[s];
        const Record *stored = run->record->paired && listed[s] ? run->sides[s]->stored : NULL;
        if (stored)
            item->run.sides[s]->stored_ns =
                summarize(side_find(stored_side(stored), listed[s]->name)).median_ns;
        if (!listed[s])
            benchmark_end(item->run.sides[s], OUTCOME_SKIPPED, "it has no such case");
    }
}

bool add_own_cases(LiveRun *run, const Side *const *listed, gsize size, GError **error) {
    Plan *plan = &run->plan;
    const Side *after = listed[run->record->paired];
    if (plan->single) {
        add_case(run, plan->single,
                 (const Benchmark *[]){side_find(listed[0], plan->single),
                                       side_find(after, plan->single)},
                 size);
        return true;
    }
    g_autoptr(GArray) matches = match_sides(listed[0], after, plan->renames, run->warnings, error);
    guint taken = 0, shared = 0;
    const char *name = NULL;
    for (guint i = 0; matches && i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        name = (match->after ?: match->before)->name;
        if (!pair_matches(match->before, match->after, plan->filter))
            continue;
        guint owner = plan->shard.count ? shard_owner(taken, plan->shard.count) : 0;
        taken++;
        shared += match->before && match->after;
        if (owner)
            record_place(run->record, name, owner);
        if (owner == plan->shard.index)
            add_case(run, name, (const Benchmark *[]){match->before, match->after}, size);
    }
    plan->goal.sharing = shared;
    if (!matches || taken)
        return matches;
    return name ? fail(error, "no name matches --filter '%s'; the sides have '%.200s', for example",
                       plan->filter->text, name)
                : fail(error, "%s has no benchmarks", run->sides[1]->command);
}

void free_own_cases(LiveRun *run) {
    for (guint i = 0; i < run->tasks->len; i++) {
        g_ptr_array_unref(((Task *)run->tasks->pdata[i])->cases);
        g_free(run->tasks->pdata[i]);
    }
}

/* Where both sides name their machine they are believed, since a command may run elsewhere. */
void describe_own_sides(const LiveRun *run) {
    g_autoptr(Record) scratch = record_for_run(false);
    Side *host = stored_side(scratch), *before = record_side(run->record, 0),
         *after = stored_side(run->record);
    host_describe(host);
    for (guint i = 0; i < host->config->len; i++) {
        const Setting *setting = host->config->pdata[i];
        if (side_get(before, setting->key) && side_get(after, setting->key))
            continue;
        side_set(before, setting->key, setting->value);
        side_set(after, setting->key, setting->value);
    }
    live_side_describe(run->sides[0], before);
    live_side_describe(run->sides[1], after);
    if (run->record->paired && !run->sides[0]->prebuilt && !run->sides[1]->prebuilt)
        mark_intended(run->sides, run->record);
}
