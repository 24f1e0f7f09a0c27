/* Estimates and their intervals: Student's t for a location, and an exact one for a proportion. */
#ifndef STATS_ESTIMATE_H
#define STATS_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double value;
    double error;   /* the standard error; NAN if unknown */
    double freedom; /* the degrees of freedom of the error */
} Estimate;

typedef struct {
    double low, high;
} Interval;

/* Interpolates between the two nearest values, as numpy does. The values are in rising order.
 * NAN if there are none. */
double quantile(const double *sorted, size_t count, double fraction);

/* Standard deviation ÷ mean; NAN for fewer than two values. */
double coefficient_of_variation(const double *values, size_t count);

/* The mean of what is left after dropping floor(trim × count) values from each end, with Tukey
 * and McLaughlin's error in Yuen's form. The values are in rising order; trim is under 0.5. */
Estimate trimmed_mean(const double *sorted, size_t count, double trim);

/* to − from, for independent estimates, with Welch's degrees of freedom. */
Estimate estimate_difference(Estimate from, Estimate to);

/* The interval that misses the truth with probability alpha; NANs if the error is unknown. */
Interval estimate_interval(Estimate estimate, double alpha);

/* Whether that interval lies wholly above, or wholly below, a bound. These are much quicker. */
bool estimate_above(Estimate estimate, double bound, double alpha);
bool estimate_below(Estimate estimate, double bound, double alpha);

/* What the same estimate would be from `factor` times as many values. */
Estimate estimate_scaled(Estimate estimate, double factor);

/* Clopper and Pearson's exact interval for `count` successes of `of`, which is at least 1. */
Interval proportion_interval(unsigned count, unsigned of, double alpha);

#endif
