#include "measure/runners/program_rounds.h"

#include "judge/match.h"
#include "judge/paired.h"

#include <math.h>

/* One case, over the rounds so far. */
typedef struct {
    Benchmark *sides[2]; /* in the record; NULL until that side has named it */
    GArray *lone[2];     /* of Sample: from rounds in which the other side did not time it */
    guint timed[2];      /* rounds in which each side did */
    char *skips[2];      /* the reason that a side last gave for skipping it */
    bool decided;
} Track;

struct Pairing {
    Record *record;
    const JudgeOptions *options;
    GPtrArray *tracks;
    GHashTable *tracks_by_name;
    guint rounds;
};

static void track_free(void *data) {
    Track *track = data;
    for (int s = 0; s < 2; s++) {
        g_array_unref(track->lone[s]);
        g_free(track->skips[s]);
    }
    g_free(track);
}

Pairing *pairing_new(Record *record, const JudgeOptions *options) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){record, options, g_ptr_array_new_with_free_func(track_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), 0};
    return pairing;
}

void pairing_free(Pairing *pairing) {
    g_hash_table_unref(pairing->tracks_by_name);
    g_ptr_array_unref(pairing->tracks);
    g_free(pairing);
}

static Track *track_named(Pairing *pairing, const char *name) {
    Track *track = g_hash_table_lookup(pairing->tracks_by_name, name);
    if (track)
        return track;
    track = g_new0(Track, 1);
    for (int s = 0; s < 2; s++)
        track->lone[s] = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_ptr_array_add(pairing->tracks, track);
    g_hash_table_insert(pairing->tracks_by_name, g_strdup(name), track);
    return track;
}

/* Repetitions inside one process are not independent, so together they are one sample. */
static Sample typical_run(const Benchmark *printed) {
    Sample sample = {summarize(printed).median_ns, 0, NAN, NAN};
    for (guint i = 0; i < printed->samples->len; i++)
        if (__builtin_add_overflow(sample.calls, g_array_index(printed->samples, Sample, i).calls,
                                   &sample.calls))
            return (Sample){sample.ns, 0, NAN, NAN};
    return sample;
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
    Benchmark *kept = track->sides[side];
    if (printed->outcome == OUTCOME_FAILED)
        benchmark_end(kept, OUTCOME_FAILED, printed->reason);
    if (printed->outcome == OUTCOME_SKIPPED) {
        g_free(track->skips[side]);
        track->skips[side] = g_strdup(printed->reason ? printed->reason : "no reason given");
    }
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
    Sample before = typical_run(printed[0]), after = typical_run(printed[1]);
    after.median_ratio = after.ns / before.ns;
    after.total_ratio = mean_run(printed[1]) / mean_run(printed[0]);
    if (!isnormal(after.median_ratio) || !isnormal(after.total_ratio)) {
        benchmark_end(track->sides[1], OUTCOME_FAILED, "the ratio of the times is out of range");
        return;
    }
    g_array_append_val(track->sides[0]->samples, before);
    g_array_append_val(track->sides[1]->samples, after);
    double rounding =
        hypot(printed[0]->resolution_ns / before.ns, printed[1]->resolution_ns / after.ns) /
        sqrt(12);
    /* A mean over the rounds, since a time near a power of ten has now one step and now another. */
    Benchmark *kept = track->sides[1];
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
            track->sides[s] = side_benchmark(record_side(pairing->record, s), name);
        if (printed[s])
            timed[s] = take_outcome(track, s, printed[s]);
        else if (printouts[s].fault)
            benchmark_end(track->sides[s], OUTCOME_FAILED, printouts[s].fault);
    }
    if (timed[0] && timed[1] && !track->decided)
        add_pair(track, printed);
    for (int s = 0; s < 2; s++) {
        if (timed[s] && !timed[1 - s]) {
            Sample sample = typical_run(printed[s]);
            g_array_append_val(track->lone[s], sample);
        }
    }
}

/* A program that went wrong gives no speed, whatever it printed first or in earlier rounds. */
static void fail_side(Side *side, const Printout *printout) {
    for (guint i = 0; printout->fault && !printout->contained && i < side->benchmarks->len; i++)
        benchmark_end(side->benchmarks->pdata[i], OUTCOME_FAILED, printout->fault);
}

static void take_looks(Pairing *pairing) {
    guint cases = pairing_shared(pairing);
    for (guint i = 0; i < pairing->tracks->len; i++) {
        Track *track = pairing->tracks->pdata[i];
        if (!track->decided && track->sides[1])
            track->decided = paired_is_decided(track->sides[1], cases, pairing->options->margin);
    }
}

bool pairing_add(Pairing *pairing, const Printout printouts[2], GError **error) {
    const JudgeOptions *options = pairing->options;
    g_autoptr(GPtrArray) repeated = warnings_new();
    g_autoptr(GArray) matches =
        match_sides(printout_side(&printouts[0]), printout_side(&printouts[1]), options->renames,
                    pairing->rounds++ ? repeated : pairing->record->warnings, error);
    if (!matches)
        return false;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (benchmark_matches(match->before, options->glob) ||
            benchmark_matches(match->after, options->glob))
            add_match(pairing, match, printouts);
    }
    for (guint s = 0; s < 2; s++)
        fail_side(record_side(pairing->record, s), &printouts[s]);
    take_looks(pairing);
    return pairing->tracks->len || !matches->len ||
           fail(error, "no name matches --filter '%s'; the programs print '%.200s', for example",
                options->glob, name_of(&g_array_index(matches, Match, 0)));
}

guint pairing_shared(const Pairing *pairing) {
    guint count = 0;
    for (guint i = 0; i < pairing->tracks->len; i++) {
        const Track *track = pairing->tracks->pdata[i];
        count += track->sides[0] && track->sides[1];
    }
    return count;
}

guint pairing_open(const Pairing *pairing) {
    guint count = 0;
    for (guint i = 0; i < pairing->tracks->len; i++) {
        const Track *track = pairing->tracks->pdata[i];
        count += !track->decided && track->timed[0] && track->timed[1] &&
                 track->sides[0]->outcome != OUTCOME_FAILED &&
                 track->sides[1]->outcome != OUTCOME_FAILED;
    }
    return count;
}

static void finish_side(Pairing *pairing, const Track *track, int side) {
    Benchmark *kept = track->sides[side];
    if (!kept || kept->outcome == OUTCOME_FAILED)
        return;
    if (!track->timed[1 - side])
        g_array_append_vals(kept->samples, track->lone[side]->data, track->lone[side]->len);
    if (!track->timed[side])
        benchmark_end(kept, OUTCOME_SKIPPED,
                      track->skips[side] ? track->skips[side] : "the program gave it no time");
    else if (track->timed[side] < pairing->rounds)
        warnings_add(pairing->record->warnings, "unsteady", kept->name,
                     "the %s side timed it in only %u of %u rounds",
                     record_side(pairing->record, side)->label, track->timed[side],
                     pairing->rounds);
}

void pairing_finish(Pairing *pairing) {
    for (guint i = 0; i < pairing->tracks->len; i++)
        for (int s = 0; s < 2; s++)
            finish_side(pairing, pairing->tracks->pdata[i], s);
}
