#include "judge/unpaired.h"

#include "judge/rule.h"

#include <math.h>

#define TRIM 0.1

typedef struct {
    Estimate exact;   /* of the log time, taking the printed figures at their word */
    Estimate rounded; /* with an error no smaller than that of their rounding */
    double runs;
} Location;

double rounding_error(const Summary *summary) {
    return summary->benchmark->resolution_ns / summary->median_ns / sqrt(12);
}

static Location locate(const Summary *summary) {
    const Benchmark *benchmark = summary->benchmark;
    Location location = {.runs = summary->samples};
    /* A lone row may stand for the runs whose spread it gives. */
    if (summary->samples > 1 || (summary->samples && benchmark->aggregate.count < 2)) {
        g_autoptr(GArray) times = sorted_samples(benchmark, LOG_TIMES);
        location.exact = trimmed_mean(values_of(times), times->len, TRIM);
    } else {
        double mean = benchmark->aggregate.mean_ns, runs = (double)benchmark->aggregate.count;
        location.runs = runs;
        location.exact = (Estimate){
            log(isnan(mean) ? summary->median_ns : mean),
            runs > 1 ? benchmark->aggregate.stddev_ns / mean / sqrt(runs) : NAN, runs - 1};
    }
    /* Runs that print the same figure share one rounding error, so more do not shrink it. */
    double rounding = rounding_error(summary);
    location.rounded = location.exact;
    if (location.exact.error < rounding)
        location.rounded.error = rounding;
    return location;
}

Estimate log_time(const Summary *summary) {
    return locate(summary).rounded;
}

static char *explain(Rule rule, const Location *before, const Location *after) {
    Estimate change = estimate_difference(before->rounded, after->rounded);
    double runs = fmin(before->runs, after->runs);
    if (isnan(change.value))
        return g_strdup("a side has no time");
    if (runs == 1)
        return g_strdup("one sample gives no interval; 5 or more runs a side could decide");
    if (isnan(change.error))
        return g_strdup("the log's aggregates lack the spread or the count; give each run's time");
    if (estimate_difference(before->exact, after->exact).error < change.error / M_SQRT2)
        return g_strdup("the times have too few digits; more runs would not decide");
    return rule_shortfall(rule, change, runs, "run");
}

void judge_unpaired(guint cases, double margin, Result *result) {
    Rule rule = {margin, ALPHA / MAX(cases, 1), ALPHA};
    Location before = locate(&result->before), after = locate(&result->after);
    rule_apply(rule, estimate_difference(before.rounded, after.rounded), result);
    if (result->verdict == VERDICT_INCONCLUSIVE)
        result->reason = explain(rule, &before, &after);
}
