#include "judge/warnings.h"

#include "judge/paired.h"
#include "stats/estimate.h"

#include <math.h>

static bool is_filtered_out(const Record *record, const char *name, const Filter *filter) {
    bool known = false;
    for (guint i = 0; name && i < record->sides->len; i++) {
        const Benchmark *benchmark = side_find(record_side(record, i), name);
        if (benchmark_matches(benchmark, filter))
            return false;
        known |= benchmark != NULL;
    }
    return known;
}

static void copy_warnings(const GPtrArray *from, const Record *record, const char *label,
                          const Filter *filter, GPtrArray *to) {
    for (guint i = 0; i < from->len; i++) {
        const Warning *warning = from->pdata[i];
        if (!is_filtered_out(record, warning->benchmark, filter))
            warnings_add(to, warning->kind, warning->benchmark, "%s%s%s", label ? label : "",
                         label ? ": " : "", warning->message);
    }
}

void gather_warnings(const Record *record, const char *label, const Filter *filter,
                     GPtrArray *warnings) {
    copy_warnings(record->warnings, record, label, filter, warnings);
    for (guint i = 0; i < record->sides->len; i++) {
        const Side *side = record_side(record, i);
        g_autoptr(GPtrArray) found = warnings_new();
        audit_side(side, found);
        copy_warnings(found, record, record->sides->len > 1 ? side->label : label, filter,
                      warnings);
    }
}

void warn_of_noise(Comparison *comparison) {
    double widest = 0, margin = 0;
    guint noisy = 0;
    for (guint i = 0; i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        /* The correction for looks about doubles a paired interval. */
        double bearable = log1p(comparison->paired ? result->margin / 2 : result->margin);
        double reach = log(result->high / result->low) / 2;
        if (result->verdict != VERDICT_INCONCLUSIVE || !(reach > bearable) ||
            MIN(result->before.samples, result->after.samples) < PAIRED_FIRST_LOOK)
            continue;
        noisy++;
        margin = fmax(margin, result->margin);
        widest = fmax(widest, reach);
    }
    if (noisy)
        warnings_add(comparison->warnings, WARNING_NOISY, NULL,
                     "%s too noisy for a margin of %g%%: %u of %u stayed inconclusive, with "
                     "intervals up to ±%.1f%%; try a quieter machine, %s or a wider --margin",
                     comparison->paired ? "the machine is" : "the times are", 100 * margin, noisy,
                     comparison->results->len, 100 * expm1(widest),
                     comparison->paired ? "a larger --budget" : "more runs");
}

static bool is_large_loss(double ratio, double margin) {
    return ratio > 1 + fmax(margin, 0.1);
}

double large_loss(const Benchmark *after, double margin) {
    g_autoptr(GArray) medians = sorted_samples(after, LOG_MEDIAN_RATIOS),
                      totals = sorted_samples(after, LOG_TOTAL_RATIOS);
    double ratio = exp(fmax(trimmed_mean(values_of(medians), medians->len, MEDIANS_TRIM).value,
                            trimmed_mean(values_of(totals), totals->len, TOTALS_TRIM).value));
    return is_large_loss(ratio, margin_for(after, margin)) ? ratio : 0;
}

void warn_of_unconfirmed(Comparison *comparison) {
    for (guint i = 0; comparison->paired && i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        if (result->verdict == VERDICT_INCONCLUSIVE && is_large_loss(result->ratio, result->margin))
            warnings_add(
                comparison->warnings, WARNING_UNCONFIRMED, result->name,
                "it seems to take %.1f%% more time, but its rounds (%u) do not confirm that, so "
                "it does not fail the gate; allow more with --rounds, or use --strict",
                100 * (result->ratio - 1), result->after.samples);
    }
}

GHashTable *implausible_names(const GPtrArray *warnings) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        if (warning->benchmark && g_str_equal(warning->kind, WARNING_IMPLAUSIBLE))
            g_hash_table_add(names, warning->benchmark);
    }
    return names;
}

/* Another order of rounding moves the largest error by less than this factor. */
enum { ERROR_GROWTH = 8 };

static bool has_grown(double before, double after) {
    return before > 0 && after > ERROR_GROWTH * before;
}

/* An exact side is often the model itself, from which any other rounding differs a little. */
static bool is_less_accurate(const Summary *before, const Summary *after) {
    return has_grown(before->error, after->error) ||
           has_grown(before->error_share, after->error_share) ||
           (before->error == 0 && after->error_share > 0.5);
}

void warn_of_accuracy(Comparison *comparison) {
    for (guint i = 0; i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        const Summary *before = &result->before, *after = &result->after;
        if (is_less_accurate(before, after))
            warnings_add(comparison->warnings, "accuracy", result->name,
                         "its largest error went from %.2g to %.2g, and from %.3g%% of the "
                         "tolerance to %.3g%%",
                         before->error, after->error, 100 * before->error_share,
                         100 * after->error_share);
    }
}
