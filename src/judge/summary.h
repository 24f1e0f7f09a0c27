/* A benchmark's samples as the arrays that stats/ takes. */
#ifndef JUDGE_SUMMARY_H
#define JUDGE_SUMMARY_H

#include "log/record.h"

typedef enum { TIMES, LOG_TIMES, LOG_MEDIAN_RATIOS, LOG_TOTAL_RATIOS } Quantity;

/* Of double, in rising order, without the samples that lack the quantity. The caller frees it. */
GArray *sorted_samples(const Benchmark *benchmark, Quantity quantity);

static inline const double *values_of(const GArray *array) {
    return (const double *)(const void *)array->data;
}

#endif
