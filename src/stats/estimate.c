#include "stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Beyond this, t is the normal distribution to six digits, and GSL's inverse may not converge. */
#define MOST_FREEDOM 1e7

double quantile(const double *sorted, size_t count, double fraction) {
    return count ? gsl_stats_quantile_from_sorted_data(sorted, 1, count, fraction) : NAN;
}

double coefficient_of_variation(const double *values, size_t count) {
    return count > 1 ? gsl_stats_sd(values, 1, count) / gsl_stats_mean(values, 1, count) : NAN;
}

Estimate trimmed_mean(const double *sorted, size_t count, double trim) {
    if (count < 2)
        return (Estimate){count ? sorted[0] : NAN, NAN, 0};
    size_t cut = (size_t)(trim * (double)count), kept = count - 2 * cut;
    const double *middle = sorted + cut;
    double mean = gsl_stats_mean(middle, 1, kept);

    /* The error comes from the Winsorized sample: each dropped value counts as the nearest kept. */
    double first = middle[0], last = middle[kept - 1];
    double centre = ((double)kept * mean + (double)cut * (first + last)) / (double)count;
    double squares = gsl_stats_tss_m(middle, 1, kept, centre) +
                     (double)cut * (pow(first - centre, 2) + pow(last - centre, 2));
    double freedom = (double)kept - 1;
    return (Estimate){mean, sqrt(squares / ((double)kept * freedom)), freedom};
}

Estimate estimate_difference(Estimate from, Estimate to) {
    double error = hypot(from.error, to.error), freedom = from.freedom + to.freedom;
    if (error > 0)
        freedom =
            1 / (pow(from.error / error, 4) / from.freedom + pow(to.error / error, 4) / to.freedom);
    return (Estimate){to.value - from.value, error, freedom};
}

Interval estimate_interval(Estimate estimate, double alpha) {
    if (!isfinite(estimate.error) || !(estimate.freedom > 0))
        return (Interval){NAN, NAN};
    double reach =
        gsl_cdf_tdist_Qinv(alpha / 2, fmin(estimate.freedom, MOST_FREEDOM)) * estimate.error;
    return (Interval){estimate.value - reach, estimate.value + reach};
}

static bool clears(Estimate estimate, double gap, double alpha) {
    if (!(gap > 0 && estimate.error >= 0 && estimate.freedom > 0))
        return false;
    /* The normal tail is thinner than t's and cheaper, so it settles most questions. */
    double t = gap / estimate.error;
    return isinf(t) || (gsl_cdf_ugaussian_Q(t) < alpha / 2 &&
                        gsl_cdf_tdist_Q(t, fmin(estimate.freedom, MOST_FREEDOM)) < alpha / 2);
}

bool estimate_above(Estimate estimate, double bound, double alpha) {
    return clears(estimate, estimate.value - bound, alpha);
}

bool estimate_below(Estimate estimate, double bound, double alpha) {
    return clears(estimate, bound - estimate.value, alpha);
}

Estimate estimate_scaled(Estimate estimate, double factor) {
    return (Estimate){estimate.value, estimate.error / sqrt(factor),
                      (estimate.freedom + 1) * factor - 1};
}

/* The p at which a Beta(a, b) distribution reaches `tail`. GSL's own inverse can fail to converge
 * for large counts, and aborts when it does. */
static double beta_quantile(double tail, double a, double b) {
    double low = 0, high = 1;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(gsl_cdf_beta_P(middle, a, b) < tail ? &low : &high) = middle;
    }
    return low;
}

Interval proportion_interval(unsigned count, unsigned of, double alpha) {
    return (Interval){count == 0 ? 0 : beta_quantile(alpha / 2, count, of - count + 1),
                      count == of ? 1 : beta_quantile(1 - alpha / 2, count + 1, of - count)};
}
