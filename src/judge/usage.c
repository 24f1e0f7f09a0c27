#include "judge/usage.h"

#include "judge/paired.h"
#include "judge/rule.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Sorted; each is divided by the same round's value of `base`, unless that is NULL. */
static GArray *log_values(const Benchmark *benchmark, const Benchmark *base, const char *unit) {
    GArray *logs = g_array_new(FALSE, FALSE, sizeof(double));
    guint count = benchmark ? MIN(benchmark->samples->len, (base ?: benchmark)->samples->len) : 0;
    for (guint i = 0; i < count; i++) {
        double value =
            log(sample_value(benchmark, i, unit) / (base ? sample_value(base, i, unit) : 1));
        if (isfinite(value))
            g_array_append_val(logs, value);
    }
    gsl_sort((double *)(void *)logs->data, 1, logs->len);
    return logs;
}

static Estimate centre_of(const GArray *logs) {
    return trimmed_mean(values_of(logs), logs->len, MEDIANS_TRIM);
}

Usage judge_usage(const Benchmark *before, const Benchmark *after, UsageKind kind, bool paired) {
    const char *unit = kind == USAGE_CPU ? CPU_TIME : PEAK_MEMORY;
    g_autoptr(GArray) old = log_values(before, NULL, unit), new = log_values(after, NULL, unit),
                      ratios = log_values(before && paired ? after : NULL, before, unit);
    Estimate change =
        paired ? centre_of(ratios) : estimate_difference(centre_of(old), centre_of(new));
    Interval interval = estimate_interval(change, ALPHA);
    return (Usage){round(exp(quantile(values_of(old), old->len, 0.5))),
                   round(exp(quantile(values_of(new), new->len, 0.5))), exp(change.value),
                   exp(interval.low), exp(interval.high)};
}

bool is_timed_by_cpu(const Benchmark *benchmark) {
    for (guint i = 0; benchmark && i < benchmark->samples->len; i++)
        if (g_array_index(benchmark->samples, Sample, i).ns != sample_value(benchmark, i, CPU_TIME))
            return false;
    return benchmark && benchmark->samples->len;
}
