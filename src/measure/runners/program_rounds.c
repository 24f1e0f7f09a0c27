#include "measure/runners/program_rounds.h"

#include "judge/match.h"
#include "measure/runners/program_record.h"

/* One case, over the rounds so far. */
typedef struct {
    CaseRun run;
    bool elsewhere;       /* it is another shard's */
    guint timed[2];       /* rounds in which each side timed it */
    const char *skips[2]; /* the reason that a side last gave for skipping it, interned */
} Track;

struct Pairing {
    Task task; /* its cases are the Tracks of this shard */
    LiveRun *run;
    GHashTable *tracks_by_name;
    guint shared_elsewhere; /* other shards' cases that both sides have */
    Record *lone;           /* samples from rounds in which the other side did not time the case */
};

Pairing *pairing_new(LiveRun *run) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing =
        (Pairing){.task = {.name = "the programs", .cases = g_ptr_array_new()},
                  .run = run,
                  .tracks_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                  .lone = record_for_run(true)};
    g_ptr_array_add(run->tasks, &pairing->task);
    return pairing;
}

static Track *track_named(Pairing *pairing, const char *name, bool shared) {
    Track *track = g_hash_table_lookup(pairing->tracks_by_name, name);
    if (track)
        return track;
    Shard shard = pairing->run->plan.shard;
    guint earlier = g_hash_table_size(pairing->tracks_by_name);
    guint owner = shard.count ? shard_owner(earlier, shard.count) : 0;
    if (owner)
        record_place(pairing->run->record, name, owner);
    track = g_new0(Track, 1);
    track->elsewhere = owner != shard.index;
    pairing->shared_elsewhere += track->elsewhere && shared;
    if (!track->elsewhere)
        g_ptr_array_add(pairing->task.cases, track);
    g_hash_table_insert(pairing->tracks_by_name, g_strdup(name), track);
    return track;
}

/* Takes what one side printed of a case, other than its time. Returns whether it has a time. */
static bool take_outcome(Track *track, int side, const Benchmark *printed) {
    Benchmark *kept = track->run.sides[side];
    if (printed->outcome == OUTCOME_FAILED)
        benchmark_end(kept, OUTCOME_FAILED, printed->reason);
    if (printed->outcome == OUTCOME_SKIPPED)
        track->skips[side] = g_intern_string(printed->reason ?: "no reason given");
    if (printed->outcome != OUTCOME_TIMED || !(summarize(printed).median_ns > 0))
        return false;
    track->timed[side]++;
    return true;
}

static const char *name_of(const Match *match) {
    return (match->after ? match->after : match->before)->name;
}

static void add_match(Pairing *pairing, const char *name, Match match, const Printout *printouts) {
    const LiveRun *run = pairing->run;
    const Benchmark *const printed[] = {match.before, match.after};
    Track *track = track_named(pairing, name, match.before && match.after);
    Benchmark **kept = track->run.sides;
    bool timed[2] = {false, false};
    for (int s = 0; s <= run->record->paired && !track->elsewhere; s++) {
        const char *fault = printouts[s].fault;
        bool lacking = run->plan.skip_lacking && !printed[s] && !track->timed[s] &&
                       (!fault || printouts[s].mistaken);
        if (printed[s] || fault || lacking)
            kept[s] = side_benchmark(record_side(run->record, s), name);
        if (printed[s])
            timed[s] = take_outcome(track, s, printed[s]);
        else if (lacking) {
            kept[s]->lacking = true;
            benchmark_end(kept[s], OUTCOME_SKIPPED, "it has no such case");
        } else if (fault)
            benchmark_end(kept[s], OUTCOME_FAILED, fault);
    }
    if (timed[0] && !run->record->paired)
        add_run(kept[0], printed[0]);
    else if (timed[0] && timed[1] && !track->run.done)
        add_paired_run(kept, printed, false);
    else if (timed[0] != timed[1])
        add_run(side_benchmark(record_side(pairing->lone, timed[1]), name), printed[timed[1]]);
}

/* A program that went wrong gives no speed, whatever it printed first or in earlier rounds. */
static void fail_side(const GPtrArray *tracks, int side, const Printout *printout) {
    for (guint i = 0; printout->fault && !printout->contained && i < tracks->len; i++) {
        Benchmark *kept = ((Track *)tracks->pdata[i])->run.sides[side];
        if (kept && !kept->lacking)
            benchmark_end(kept, OUTCOME_FAILED, printout->fault);
    }
}

static bool add_chosen(Pairing *pairing, const Printout *printouts, GError **error) {
    LiveRun *run = pairing->run;
    const Filter *filter = run->plan.filter;
    const GPtrArray *tracks = pairing->task.cases;
    g_autoptr(GPtrArray) repeated = warnings_new();
    g_autoptr(GArray) matches =
        match_sides(printout_side(&printouts[0]), printout_side(&printouts[run->record->paired]),
                    run->plan.renames, pairing->task.rounds ? repeated : run->warnings, error);
    if (!matches)
        return false;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (pair_matches(match->before, match->after, filter))
            add_match(pairing, name_of(match), *match, printouts);
    }
    run->plan.goal.sharing = pairing->shared_elsewhere;
    for (guint i = 0; i < tracks->len; i++)
        run->plan.goal.sharing +=
            ((Track *)tracks->pdata[i])->run.sides[0] && ((Track *)tracks->pdata[i])->run.sides[1];
    return g_hash_table_size(pairing->tracks_by_name) || !matches->len ||
           fail(error, "no name matches --filter '%s'; the programs print '%.200s', for example",
                filter->text, name_of(&g_array_index(matches, Match, 0)));
}

bool pairing_add(Pairing *pairing, const Printout *printouts, GError **error) {
    const char *single = pairing->run->plan.single;
    int last = pairing->run->record->paired;
    if (single)
        add_match(pairing, single,
                  (Match){side_find(printout_side(&printouts[0]), single),
                          side_find(printout_side(&printouts[last]), single)},
                  printouts);
    else if (!add_chosen(pairing, printouts, error))
        return false;
    for (int s = 0; s <= last; s++)
        fail_side(pairing->task.cases, s, &printouts[s]);
    return true;
}

static void finish_side(Pairing *pairing, const Track *track, int side) {
    Benchmark *kept = track->run.sides[side];
    if (!kept || kept->outcome != OUTCOME_TIMED)
        return;
    Benchmark *lone = side_find(record_side(pairing->lone, side), kept->name);
    if (lone && !track->timed[1 - side] && !pairing->run->plan.single) {
        kept->items = lone->items;
        kept->bytes = lone->bytes;
        kept->flops = lone->flops;
        g_array_append_vals(kept->samples, lone->samples->data, lone->samples->len);
        g_array_append_vals(kept->values, lone->values->data, lone->values->len);
    }
    if (!track->timed[side])
        benchmark_end(kept, OUTCOME_SKIPPED,
                      track->skips[side] ? track->skips[side] : "the program gave it no time");
    else if (track->timed[side] < pairing->task.rounds)
        warnings_add(pairing->run->warnings, "unsteady", kept->name,
                     "the %s side timed it in only %u of %u rounds",
                     record_side(pairing->run->record, side)->label, track->timed[side],
                     pairing->task.rounds);
}

void pairing_finish(Pairing *pairing) {
    for (guint i = 0; i < pairing->task.cases->len; i++)
        for (int s = 0; s < 2; s++)
            finish_side(pairing, pairing->task.cases->pdata[i], s);
    g_hash_table_unref(pairing->tracks_by_name);
    g_ptr_array_unref(pairing->task.cases);
    record_free(pairing->lone);
    g_free(pairing);
}
