/* A benchmark's samples, summed up or as the arrays that stats/ takes. */
#ifndef JUDGE_SUMMARY_H
#define JUDGE_SUMMARY_H

#include "log/record.h"

/* One benchmark on one side. What is unknown is NAN. */
typedef struct {
    const Benchmark *benchmark; /* NULL if the side lacks it */
    guint samples;
    double median_ns, p90_ns, p99_ns;
    double cv; /* standard deviation ÷ mean */
    double items_per_second, bytes_per_second, flops_per_second;
    double error, error_share; /* see Benchmark */
} Summary;

Summary summarize(const Benchmark *benchmark);

typedef enum { TIMES, LOG_TIMES, LOG_MEDIAN_RATIOS, LOG_TOTAL_RATIOS } Quantity;

/* Of double, in rising order, without the samples that lack the quantity. The caller frees it. */
GArray *sorted_samples(const Benchmark *benchmark, Quantity quantity);

static inline const double *values_of(const GArray *array) {
    return (const double *)(const void *)array->data;
}

#endif
