#include "judge/summary.h"

#include "stats/estimate.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

static double quantity_of(const Benchmark *benchmark, guint index, Quantity quantity) {
    double ns = g_array_index(benchmark->samples, Sample, index).ns;
    if (quantity == TIMES || quantity == LOG_TIMES)
        return quantity == TIMES ? ns : log(ns);
    return log(
        sample_value(benchmark, index, quantity == LOG_MEDIAN_RATIOS ? MEDIAN_RATIO : TOTAL_RATIO));
}

GArray *sorted_samples(const Benchmark *benchmark, Quantity quantity) {
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), benchmark->samples->len);
    for (guint i = 0; i < benchmark->samples->len; i++) {
        double value = quantity_of(benchmark, i, quantity);
        if (isfinite(value))
            g_array_append_val(values, value);
    }
    gsl_sort((double *)(void *)values->data, 1, values->len);
    return values;
}

Summary summarize(const Benchmark *benchmark) {
    Summary summary = {benchmark, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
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
    summary.error = benchmark->error;
    summary.error_share = benchmark->error_share;
    return summary;
}
