#include "judge/summary.h"

#include "judge/judge.h"
#include "stats/describe.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

static double quantity_of(const Sample *sample, Quantity quantity) {
    switch (quantity) {
    case LOG_TIMES:
        return log(sample->ns);
    case LOG_MEDIAN_RATIOS:
        return log(sample->median_ratio);
    case LOG_TOTAL_RATIOS:
        return log(sample->total_ratio);
    default:
        return sample->ns;
    }
}

GArray *sorted_samples(const Benchmark *benchmark, Quantity quantity) {
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), benchmark->samples->len);
    for (guint i = 0; i < benchmark->samples->len; i++) {
        double value = quantity_of(&g_array_index(benchmark->samples, Sample, i), quantity);
        if (isfinite(value))
            g_array_append_val(values, value);
    }
    gsl_sort((double *)(void *)values->data, 1, values->len);
    return values;
}

Summary summarize(const Benchmark *benchmark) {
    Summary summary = {benchmark, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (!benchmark)
        return summary;
    g_autoptr(GArray) times = sorted_samples(benchmark, TIMES);
    summary.samples = times->len;
    summary.median_ns = quantile(values_of(times), times->len, 0.5);
    summary.p90_ns = quantile(values_of(times), times->len, 0.9);
    summary.p99_ns = quantile(values_of(times), times->len, 0.99);
    summary.cv = coefficient_of_variation(values_of(times), times->len);
    if (!times->len) {
        const Aggregate *given = &benchmark->aggregate;
        summary.median_ns = isnan(given->median_ns) ? given->mean_ns : given->median_ns;
        summary.cv = given->stddev_ns / given->mean_ns;
    }
    summary.items_per_second = benchmark->items / summary.median_ns * 1e9;
    summary.bytes_per_second = benchmark->bytes / summary.median_ns * 1e9;
    summary.flops_per_second = benchmark->flops / summary.median_ns * 1e9;
    return summary;
}
