#include "stats/nonparametric.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

enum { EXACT_LIMIT = 50, EXACT_LIMIT_WITH_TIES = 25 };

/* U counts the pairs in which x is the greater, and a tie as half. Twice U is a whole number. */
typedef struct {
    size_t twice_u;
    size_t group_count;                  /* of distinct values */
    size_t group_sizes[2 * EXACT_LIMIT]; /* of the first groups: all that an exact p needs */
    double tie_term;                     /* the sum of size³ − size */
} Ranking;

static Ranking rank(const double *x, size_t x_count, const double *y, size_t y_count) {
    Ranking ranking = {0};
    for (size_t i = 0, j = 0; i < x_count || j < y_count; ranking.group_count++) {
        double value = j == y_count || (i < x_count && x[i] < y[j]) ? x[i] : y[j];
        size_t x_below = i, y_below = j;
        while (i < x_count && x[i] == value)
            i++;
        while (j < y_count && y[j] == value)
            j++;
        size_t size = i - x_below + j - y_below;
        ranking.twice_u += (i - x_below) * (y_below + j);
        ranking.tie_term += pow((double)size, 3) - (double)size;
        if (ranking.group_count < G_N_ELEMENTS(ranking.group_sizes))
            ranking.group_sizes[ranking.group_count] = size;
    }
    return ranking;
}

/* The orders with each U are the coefficients of a Gaussian binomial. Its recurrence subtracts,
 * so it needs exact integers; the largest count, 100 choose 50, takes 97 bits. */
static double orders_up_to(size_t u, size_t x_count, size_t y_count) {
    unsigned __int128 orders[EXACT_LIMIT * EXACT_LIMIT / 2 + 1] = {1}, total = 0;
    for (size_t i = 1; i <= x_count; i++) {
        for (size_t k = u; k >= y_count + i; k--)
            orders[k] -= orders[k - y_count - i];
        for (size_t k = i; k <= u; k++)
            orders[k] += orders[k - i];
    }
    for (size_t k = 0; k <= u; k++)
        total += orders[k];
    return (double)total;
}

/* Deals out each group of equal values in turn. orders[taken][k] counts the ways to have given
 * `taken` values to x with twice U equal to k. */
static double tied_orders_up_to(const Ranking *ranking, size_t x_count, size_t y_count) {
    size_t width = ranking->twice_u + 1, dealt = 0;
    double *orders = g_new0(double, (x_count + 1) * width);
    orders[0] = 1;
    for (size_t group = 0; group < ranking->group_count; group++) {
        size_t size = ranking->group_sizes[group];
        for (size_t taken = MIN(dealt, x_count) + 1; taken-- > 0 && dealt - taken <= y_count;) {
            for (size_t more = 1; more <= MIN(size, x_count - taken); more++) {
                size_t gain = more * (2 * (dealt - taken) + size - more);
                double ways = gsl_sf_choose(size, more);
                for (size_t k = gain; k < width; k++)
                    orders[(taken + more) * width + k] += ways * orders[taken * width + k - gain];
            }
        }
        dealt += size;
    }
    double total = 0;
    for (size_t k = 0; k < width; k++)
        total += orders[x_count * width + k];
    g_free(orders);
    return total;
}

static double lower_tail(const Ranking *ranking, size_t x_count, size_t y_count) {
    size_t count = x_count + y_count, larger = MAX(x_count, y_count);
    if (ranking->group_count == count && larger <= EXACT_LIMIT)
        return orders_up_to(ranking->twice_u / 2, x_count, y_count) / gsl_sf_choose(count, x_count);
    if (larger <= EXACT_LIMIT_WITH_TIES)
        return tied_orders_up_to(ranking, x_count, y_count) / gsl_sf_choose(count, x_count);
    double n = (double)count, pairs = (double)x_count * (double)y_count;
    double deviation = sqrt(pairs / 12 * (n + 1 - ranking->tie_term / (n * (n - 1))));
    return gsl_cdf_ugaussian_P(((double)ranking->twice_u + 1 - pairs) / 2 / deviation);
}

double mann_whitney_p(const double *x, size_t x_count, const double *y, size_t y_count) {
    if (!x_count || !y_count)
        return NAN;
    Ranking ranking = rank(x, x_count, y, y_count);
    size_t pairs = x_count * y_count;
    if (ranking.twice_u == pairs)
        return 1;
    if (ranking.twice_u < pairs)
        return fmin(1, 2 * lower_tail(&ranking, x_count, y_count));
    ranking.twice_u = 2 * pairs - ranking.twice_u;
    return fmin(1, 2 * lower_tail(&ranking, y_count, x_count));
}

double sign_test_p(unsigned dissenters, unsigned count) {
    return fmin(1, 2 * gsl_cdf_binomial_P(dissenters, 0.5, count));
}
