#include "measure/runners/program_rounds.h"

#include "judge/match.h"

#include <math.h>

/* One case, over the rounds so far. */
typedef struct {
    CaseRun run;
    guint timed[2];       /* rounds in which each side timed it */
    const char *skips[2]; /* the reason that a side last gave for skipping it, interned */
} Track;

struct Pairing {
    Task task; /* its cases are Tracks */
    LiveRun *run;
    GHashTable *tracks_by_name;
    Record *lone; /* samples from rounds in which the other side did not time the case */
};

Pairing *pairing_new(LiveRun *run) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){{.name = "the programs", .cases = g_ptr_array_new_with_free_func(g_free)},
                         run,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         record_for_run(true)};
    g_ptr_array_add(run->tasks, &pairing->task);
    return pairing;
}

static Track *track_named(Pairing *pairing, const char *name) {
    Track *track = g_hash_table_lookup(pairing->tracks_by_name, name);
    if (track)
        return track;
    track = g_new0(Track, 1);
    g_ptr_array_add(pairing->task.cases, track);
    g_hash_table_insert(pairing->tracks_by_name, g_strdup(name), track);
    return track;
}

/* Repetitions inside one process are not independent, so together they are one sample: their
 * median time, and the mean of each other value. */
static void add_run(Benchmark *kept, const Benchmark *printed) {
    guint runs = printed->samples->len, count = 0;
    double calls = 0;
    for (guint i = 0; i < runs; i++)
        calls += (double)g_array_index(printed->samples, Sample, i).calls;
    benchmark_add(kept, summarize(printed).median_ns, calls < 0x1p63 ? (gint64)calls : 0);
    const Value *values = runs ? sample_values(printed, 0, &count) : NULL;
    for (guint k = 0; k < count; k++) {
        double mean = 0;
        for (guint i = 0; i < runs; i++)
            mean += sample_value(printed, i, values[k].unit) / runs;
        if (isfinite(mean) && !g_str_has_suffix(values[k].unit, "-ratio"))
            benchmark_add_value(kept, mean, values[k].unit);
    }
}

static double mean_run(const Benchmark *printed) {
    const GArray *samples = printed->samples;
    double mean = 0;
    for (guint i = 0; i < samples->len; i++)
        mean += g_array_index(samples, Sample, i).ns / samples->len;
    if (samples->len)
        return mean;
    return isnan(printed->aggregate.mean_ns) ? printed->aggregate.median_ns
                                             : printed->aggregate.mean_ns;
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
    if (track->timed[side]++ == 0) {
        kept->items = printed->items;
        kept->bytes = printed->bytes;
        kept->flops = printed->flops;
    }
    return true;
}

static void add_pair(Track *track, const Benchmark *const printed[2]) {
    Benchmark *kept = track->run.sides[1];
    double before = summarize(printed[0]).median_ns, after = summarize(printed[1]).median_ns;
    double total_ratio = mean_run(printed[1]) / mean_run(printed[0]);
    if (!isnormal(after / before) || !isnormal(total_ratio)) {
        benchmark_end(kept, OUTCOME_FAILED, "the ratio of the times is out of range");
        return;
    }
    add_run(track->run.sides[0], printed[0]);
    add_run(kept, printed[1]);
    benchmark_add_value(kept, after / before, MEDIAN_RATIO);
    benchmark_add_value(kept, total_ratio, TOTAL_RATIO);
    double rounding =
        hypot(printed[0]->resolution_ns / before, printed[1]->resolution_ns / after) / sqrt(12);
    /* A mean over the rounds, since a time near a power of ten has now one step and now another. */
    double earlier = isnan(kept->ratio_rounding) ? 0 : kept->ratio_rounding;
    if (rounding > 0 || earlier > 0)
        kept->ratio_rounding = earlier + (rounding - earlier) / kept->samples->len;
}

static const char *name_of(const Match *match) {
    return (match->after ? match->after : match->before)->name;
}

static void add_match(Pairing *pairing, const Match *match, const Printout printouts[2]) {
    const Benchmark *const printed[] = {match->before, match->after};
    const char *name = name_of(match);
    Track *track = track_named(pairing, name);
    bool timed[2] = {false, false};
    for (int s = 0; s < 2; s++) {
        if (printed[s] || printouts[s].fault)
            track->run.sides[s] = side_benchmark(record_side(pairing->run->record, s), name);
        if (printed[s])
            timed[s] = take_outcome(track, s, printed[s]);
        else if (printouts[s].fault)
            benchmark_end(track->run.sides[s], OUTCOME_FAILED, printouts[s].fault);
    }
    if (timed[0] && timed[1] && !track->run.done)
        add_pair(track, printed);
    else if (timed[0] != timed[1])
        add_run(side_benchmark(record_side(pairing->lone, timed[1]), name), printed[timed[1]]);
}

/* A program that went wrong gives no speed, whatever it printed first or in earlier rounds. */
static void fail_side(Side *side, const Printout *printout) {
    for (guint i = 0; printout->fault && !printout->contained && i < side->benchmarks->len; i++)
        benchmark_end(side->benchmarks->pdata[i], OUTCOME_FAILED, printout->fault);
}

bool pairing_add(Pairing *pairing, const Printout printouts[2], GError **error) {
    LiveRun *run = pairing->run;
    const Filter *filter = run->plan.filter;
    const GPtrArray *tracks = pairing->task.cases;
    g_autoptr(GPtrArray) repeated = warnings_new();
    g_autoptr(GArray) matches =
        match_sides(printout_side(&printouts[0]), printout_side(&printouts[1]), run->plan.renames,
                    pairing->task.rounds ? repeated : run->warnings, error);
    if (!matches)
        return false;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (benchmark_matches(match->before, filter) || benchmark_matches(match->after, filter))
            add_match(pairing, match, printouts);
    }
    for (guint s = 0; s < 2; s++)
        fail_side(record_side(run->record, s), &printouts[s]);
    run->plan.goal.sharing = 0;
    for (guint i = 0; i < tracks->len; i++)
        run->plan.goal.sharing +=
            ((Track *)tracks->pdata[i])->run.sides[0] && ((Track *)tracks->pdata[i])->run.sides[1];
    return tracks->len || !matches->len ||
           fail(error, "no name matches --filter '%s'; the programs print '%.200s', for example",
                filter->text, name_of(&g_array_index(matches, Match, 0)));
}

static void finish_side(Pairing *pairing, const Track *track, int side) {
    Benchmark *kept = track->run.sides[side];
    if (!kept || kept->outcome == OUTCOME_FAILED)
        return;
    Benchmark *lone = side_find(record_side(pairing->lone, side), kept->name);
    if (lone && !track->timed[1 - side]) {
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
