/* The Mann-Whitney U test and the sign test, which assume nothing of the noise's shape. */
#ifndef STATS_NONPARAMETRIC_H
#define STATS_NONPARAMETRIC_H

#include <stddef.h>

/* The two-sided p for two samples, each in rising order; NAN if one is empty. As in benchstat, it
 * is exact up to 50 values a side, or 25 where there are ties. Beyond that it is the normal
 * approximation, corrected for ties and continuity. */
double mann_whitney_p(const double *x, size_t x_count, const double *y, size_t y_count);

/* The two-sided p when only `dissenters` of `count` values lie on the other side of a bound. */
double sign_test_p(unsigned dissenters, unsigned count);

#endif
