#include "measure/runners/program_record.h"

#include "judge/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Settings that mean something in abba's own logs. A program's own gets a prefix. */
#define OWN_KEYS "^(source|version|seed|margin|cases|vary|command|shard.*)$"

void take_description(LiveRun *run, guint side, const Printout *printout) {
    Side *kept = record_side(run->record, side);
    const GPtrArray *config = printout_side(printout)->config;
    for (guint i = 0; i < config->len; i++) {
        const Setting *setting = config->pdata[i];
        bool taken = g_regex_match_simple(OWN_KEYS, setting->key, G_REGEX_RAW, 0);
        g_autofree char *key = g_strconcat(taken ? "program-" : "", setting->key, NULL);
        side_set(kept, key, setting->value);
    }
    g_autofree char *prefix = run->record->paired ? g_strconcat(kept->label, ": ", NULL) : NULL;
    GPtrArray *labelled = warnings_new();
    warnings_merge(labelled, printout->record->warnings, prefix ?: "");
    g_ptr_array_extend_and_steal(run->warnings, labelled);
}

void add_run(Benchmark *kept, const Benchmark *printed) {
    guint runs = printed->samples->len, count = 0;
    double calls = 0;
    for (guint i = 0; i < runs; i++)
        calls += (double)g_array_index(printed->samples, Sample, i).calls;
    if (!kept->samples->len) {
        kept->items = printed->items;
        kept->bytes = printed->bytes;
        kept->flops = printed->flops;
    }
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

Ratios ratios_of(const Benchmark *const printed[2], bool in_turns) {
    Ratios ratios = {summarize(printed[1]).median_ns / summarize(printed[0]).median_ns,
                     mean_run(printed[1]) / mean_run(printed[0])};
    const GArray *before = printed[0]->samples, *after = printed[1]->samples;
    if (!in_turns || !after->len || before->len != after->len)
        return ratios;
    double *pairs = g_new(double, after->len);
    for (guint i = 0; i < after->len; i++)
        pairs[i] = log(g_array_index(after, Sample, i).ns / g_array_index(before, Sample, i).ns);
    ratios.median = exp(gsl_stats_median(pairs, 1, after->len));
    g_free(pairs);
    return ratios;
}

void add_paired_run(Benchmark *const kept[2], const Benchmark *const printed[2], bool in_turns) {
    Benchmark *after = kept[1];
    Ratios ratios = ratios_of(printed, in_turns);
    if (!isnormal(ratios.median) || !isnormal(ratios.total)) {
        benchmark_end(after, OUTCOME_FAILED, "the ratio of the times is out of range");
        return;
    }
    add_run(kept[0], printed[0]);
    add_run(after, printed[1]);
    benchmark_add_value(after, ratios.median, MEDIAN_RATIO);
    benchmark_add_value(after, ratios.total, TOTAL_RATIO);
    double rounding = hypot(printed[0]->resolution_ns / summarize(printed[0]).median_ns,
                            printed[1]->resolution_ns / summarize(printed[1]).median_ns) /
                      sqrt(12);
    /* A mean over the rounds, since a time near a power of ten has now one step and now another. */
    double earlier = isnan(after->ratio_rounding) ? 0 : after->ratio_rounding;
    if (rounding > 0 || earlier > 0)
        after->ratio_rounding = earlier + (rounding - earlier) / after->samples->len;
}
