/* The expected values are scipy 1.10's. */
#include "stats/estimate.h"
#include "stats/nonparametric.h"
#include "support/test.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { MOST = 80 };

/* In Python: sorted(i * step % modulus + offset for i in range(count)) */
static void fill(double *values, size_t count, size_t step, size_t modulus, double offset) {
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(i * step % modulus) + offset;
    gsl_sort(values, 1, count);
}

/* mannwhitneyu, or permutation_test on the rank sum for small samples with ties; and
 * ttest_ind(y, x, equal_var=False, trim=0.1). */
static const struct {
    size_t x_count, y_count, modulus;
    double offset, mann_whitney, t, yuen;
} known[] = {
    {5, 5, 101, 30.5, 0.42063492063492064, 1.2136263934667786, 0.25961534091313065},
    {12, 7, 101, 20.5, 0.7108438517107247, 0.45371892679265713, 0.656743925180231},
    {50, 50, 101, 12.5, 0.09467739984837201, 1.4685893145504039, 0.1459662332983206},
    {60, 80, 101, 9.5, 0.0711826460863368, 1.61286148594998, 0.10988791518234793},
    {30, 40, 7, 1, 0.043573261546238994, 1.740263105373025, 0.08805437513677897},
    {6, 6, 5, 1, 0.33116883116883117, 1.060660171779821, 0.31378958221579467},
    {9, 5, 4, 1, 0.29270729270729273, 1.2175615550562024, 0.25837794893985583},
    {4, 10, 7, 2, 0.34165834165834164, 0.9928033085094061, 0.36381782929936923},
};

static void two_sample_tests_agree_with_scipy(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        double x[MOST], y[MOST];
        size_t x_count = known[i].x_count, y_count = known[i].y_count;
        fill(x, x_count, 37, known[i].modulus, 0);
        fill(y, y_count, 53, known[i].modulus, known[i].offset);
        assert_close(mann_whitney_p(x, x_count, y, y_count), known[i].mann_whitney, 1e-10);
        assert_close(mann_whitney_p(y, y_count, x, x_count), known[i].mann_whitney, 1e-10);

        Estimate change =
            estimate_difference(trimmed_mean(x, x_count, 0.1), trimmed_mean(y, y_count, 0.1));
        assert_close(change.value / change.error, known[i].t, 1e-10);
        /* The interval at level p just touches zero. */
        assert_close(estimate_interval(change, known[i].yuen).low, 0, 1e-4 * change.error);
        assert_true(estimate_above(change, 0, known[i].yuen * 1.001));
        assert_false(estimate_above(change, 0, known[i].yuen * 0.999));
    }
}

static void one_sample_agrees_with_scipy(void **state) {
    (void)state;
    double x[12];
    fill(x, 12, 37, 101, 0);
    assert_close(quantile(x, 12, 0.5), 42, 1e-12);
    assert_close(quantile(x, 12, 0.9), 83, 1e-12);
    assert_close(quantile(x, 12, 0.99), 92.9, 1e-12);
    assert_close(coefficient_of_variation(x, 12), 0.7353627340991115, 1e-12);
    assert_close(trimmed_mean(x, 12, 0.2).value, 42.75, 1e-12);
    assert_close(sign_test_p(3, 20), 0.0025768280029296875, 1e-12);
    Interval interval = estimate_interval(trimmed_mean(x, 12, 0), 0.05);
    assert_close(interval.low, 23.220014950107153, 1e-7);
    assert_close(interval.high, 63.946651716559515, 1e-7);
}

static void the_smallest_exact_p_keeps_its_digits(void **state) {
    (void)state;
    double x[50], y[50];
    fill(x, 50, 1, 50, 0);
    fill(y, 50, 1, 50, 50);
    assert_close(mann_whitney_p(x, 50, y, 50) * 1.00891344545564193e29, 2, 1e-9);
}

static void degenerate_samples(void **state) {
    (void)state;
    double flat[MOST];
    fill(flat, MOST, 1, 1, 3);
    assert_true(isnan(quantile(flat, 0, 0.5)));
    assert_true(isnan(coefficient_of_variation(flat, 1)));
    assert_true(isnan(mann_whitney_p(flat, 0, flat, 5)));
    assert_close(mann_whitney_p(flat, 5, flat, 5), 1, 0);
    assert_close(mann_whitney_p(flat, MOST, flat, MOST), 1, 0);

    Estimate one = trimmed_mean(flat, 1, 0.1), many = trimmed_mean(flat, 5, 0.1);
    assert_true(isnan(estimate_interval(estimate_difference(one, many), 0.05).low));
    assert_false(estimate_above(one, 0, 0.05));
    assert_close(estimate_interval(estimate_difference(many, many), 0.05).high, 0, 0);
    assert_true(estimate_above(many, 2.9, 0.05));
    assert_false(estimate_below(many, 3, 0.05));
}

/* GSL aborts the program where its inverse does not converge. */
static void intervals_exist_for_any_suite(void **state) {
    (void)state;
    for (int power = 0; power < 400; power++) {
        for (int digits = 0; digits <= 10; digits++) {
            Estimate unit = {0, 1, pow(1.1, power)};
            double alpha = 0.05 / pow(10, digits), high = estimate_interval(unit, alpha).high;
            assert_true(estimate_below(unit, high * 1.001, alpha));
            assert_false(estimate_below(unit, high * 0.999, alpha));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sample_tests_agree_with_scipy),
        cmocka_unit_test(one_sample_agrees_with_scipy),
        cmocka_unit_test(the_smallest_exact_p_keeps_its_digits),
        cmocka_unit_test(degenerate_samples),
        cmocka_unit_test(intervals_exist_for_any_suite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
