#include "judge/history/probe.h"

#include "judge/paired.h"
#include "judge/rule.h"
#include "judge/summary.h"

#include <math.h>

/* A slice's untimed lead-in is half as long as the slice. */
#define WITH_LEAD_IN 1.5

static Estimate mean_of(const Benchmark *after, Quantity quantity, double trim) {
    g_autoptr(GArray) values = sorted_samples(after, quantity);
    return trimmed_mean(values_of(values), values->len, trim);
}

Estimate rounds_estimate(const Benchmark *after, double margin) {
    Estimate medians = mean_of(after, LOG_MEDIAN_RATIOS, MEDIANS_TRIM);
    Estimate totals = mean_of(after, LOG_TOTAL_RATIOS, TOTALS_TRIM);
    Rule rule = {margin, ALPHA / PAIRED_LOOKS, ALPHA};
    return is_flag(rule_verdict(rule, estimate_difference(medians, totals))) ? totals : medians;
}

double rounds_seconds(Match match) {
    double ns = 0;
    for (guint i = 0; i < MIN(match.before->samples->len, match.after->samples->len); i++) {
        const Sample *after = &g_array_index(match.after->samples, Sample, i);
        ns +=
            (double)after->calls * (after->ns + g_array_index(match.before->samples, Sample, i).ns);
    }
    return WITH_LEAD_IN * ns / 1e9;
}

static Change change_of(const Prober *prober, Match match) {
    if (match_ended(match)) {
        bool failed =
            match.before->outcome == OUTCOME_FAILED || match.after->outcome == OUTCOME_FAILED;
        return change_from((Estimate){NAN, NAN, 0}, failed ? VERDICT_FAILED : VERDICT_SKIPPED);
    }
    Result result = {0};
    judge_paired(match.after, prober->sharing, prober->margin, &result, NULL);
    g_free(result.reason);
    return (Change){result.verdict, rounds_estimate(match.after, prober->margin),
                    result.ratio,   result.low,
                    result.high,    match.after->samples->len};
}

Probe probe_points(const Prober *prober, const Series *series, guint from, guint to) {
    Revision *before = series_point(series, from)->revision;
    Revision *after = series_point(series, to)->revision;
    for (guint look = PROBE_FIRST_ROUNDS;; look *= 2) {
        guint rounds = MIN(look, prober->rounds);
        Match match = prober->pair(prober->context, series->name, before, after, rounds);
        if (match_ended(match) || match.after->samples->len < rounds || rounds == prober->rounds ||
            rounds_seconds(match) >= prober->seconds ||
            paired_is_decided(match.after, prober->sharing, prober->margin))
            return (Probe){change_of(prober, match), match};
    }
}
