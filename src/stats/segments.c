#include "stats/segments.h"

#include <glib.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Six median differences are four standard deviations, beyond which a difference is a jump. */
#define JUMP_MEDIANS 6.0

double series_scatter(const Estimate *values, size_t count) {
    if (count < FEWEST_FOR_SCATTER)
        return NAN;
    double *gaps = g_new(double, count - 1);
    for (size_t i = 1; i < count; i++)
        gaps[i - 1] = fabs(values[i].value - values[i - 1].value);
    double limit = JUMP_MEDIANS * gsl_stats_median(gaps, 1, count - 1), squares = 0, kept = 0;
    for (size_t i = 0; i < count - 1; i++) {
        squares += gaps[i] <= limit ? gaps[i] * gaps[i] : 0;
        kept += gaps[i] <= limit;
    }
    g_free(gaps);
    return sqrt(squares / kept / 2);
}

typedef struct {
    double weight, mean, chi_square, freedom;
} Fit;

static void fit_add(Fit *fit, Estimate value) {
    double weight = 1 / (value.error * value.error), offset = value.value - fit->mean;
    fit->weight += weight;
    fit->mean += offset * weight / fit->weight;
    fit->chi_square += weight * offset * (value.value - fit->mean);
    fit->freedom += value.freedom;
}

static Fit fit_level(const Estimate *values, size_t count) {
    Fit fit = {0};
    for (size_t i = 0; i < count; i++)
        fit_add(&fit, values[i]);
    return fit;
}

/* Optimal partitioning: the best split of the first `end` values is the best split of some shorter
 * run, and one segment more. Sets where the last segment of each best split starts. */
static void partition(const Estimate *values, size_t count, size_t *starts) {
    double penalty = fmax(6, 3 * log((double)count));
    double *costs = g_new0(double, count + 1);
    for (size_t end = 1; end <= count; end++) {
        Fit fit = {0};
        costs[end] = INFINITY;
        for (size_t start = end; start-- > 0;) {
            fit_add(&fit, values[start]);
            double cost = costs[start] + fit.chi_square + penalty;
            if (cost < costs[end]) {
                costs[end] = cost;
                starts[end] = start;
            }
        }
    }
    g_free(costs);
}

size_t series_segments(const Estimate *values, size_t count, Segment *segments) {
    size_t *starts = g_new0(size_t, count + 1);
    partition(values, count, starts);
    size_t found = 0;
    for (size_t end = count; end > 0; end = starts[end])
        found++;
    for (size_t end = count, i = found; end > 0; end = starts[end]) {
        Fit fit = fit_level(values + starts[end], end - starts[end]);
        segments[--i] = (Segment){
            starts[end], end - starts[end], {fit.mean, 1 / sqrt(fit.weight), fit.freedom}};
    }
    g_free(starts);
    return found;
}

double step_advantage(const Estimate *values, Segment left, Segment right) {
    size_t count = left.count + right.count;
    double *columns = g_new(double, 3 * count);
    double *x = columns, *y = x + count, *weights = y + count, unused[5], line = 0;
    for (size_t i = 0; i < count; i++) {
        x[i] = (double)i;
        y[i] = values[left.first + i].value;
        weights[i] = pow(values[left.first + i].error, -2);
    }
    gsl_fit_wlinear(x, 1, weights, 1, y, 1, count, &unused[0], &unused[1], &unused[2], &unused[3],
                    &unused[4], &line);
    g_free(columns);
    return line - fit_level(values + left.first, left.count).chi_square -
           fit_level(values + right.first, right.count).chi_square;
}
