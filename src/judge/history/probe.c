#include "judge/history/probe.h"

#include "judge/rule.h"

#include <math.h>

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

static Change change_of(Goal goal, Match match) {
    if (match_ended(match)) {
        bool failed =
            match.before->outcome == OUTCOME_FAILED || match.after->outcome == OUTCOME_FAILED;
        return change_from((Estimate){NAN, NAN, 0}, failed ? VERDICT_FAILED : VERDICT_SKIPPED);
    }
    Result result = {0};
    judge_paired(match.after, goal.sharing, goal.margin, &result, NULL);
    g_free(result.reason);
    return (Change){result.verdict, rounds_estimate(match.after, goal.margin),
                    result.ratio,   result.low,
                    result.high,    match.after->samples->len};
}

Probe probe_points(const Prober *prober, const Series *series, guint from, guint to) {
    Revision *before = series_point(series, from)->revision;
    Revision *after = series_point(series, to)->revision;
    Goal goal = prober->goal;
    goal.margin = series->margin;
    Match match = prober->pair(prober->context, series->name, before, after, goal);
    return (Probe){change_of(goal, match), match};
}
