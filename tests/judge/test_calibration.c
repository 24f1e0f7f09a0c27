#include "support/test.h"

#include "judge/calibration.h"
#include "stats/estimate.h"

#include <math.h>

/* The bounds are scipy's binomtest(count, of).proportion_ci(). */
static void rates_have_exact_intervals(void **state) {
    (void)state;
    assert_close(proportion_interval(0, 40, 0.05).high, 0.0880973, 1e-6);
    assert_close(proportion_interval(1, 40, 0.05).low, 0.000632745, 1e-8);
    assert_close(proportion_interval(1, 40, 0.05).high, 0.131586, 1e-6);
    assert_close(proportion_interval(40, 40, 0.05).low, 0.9119027, 1e-6);
}

static void flags_are_counted_by_case_and_by_whole_pass(void **state) {
    (void)state;
    const CalibrationTrial made[] = {
        {METHOD_PAIRED, 0, 0, VERDICT_SAME, 1, 1},
        {METHOD_PAIRED, 0, 0, VERDICT_FASTER, 0.9, 2},
        {METHOD_PAIRED, 0, 1, VERDICT_SAME, 1, 3},
        {METHOD_PAIRED, 0, 1, VERDICT_SAME, 1, 4},
        {METHOD_PAIRED, 0, 2, VERDICT_SLOWER, 1.1, 5},
        {METHOD_PAIRED, 0.01, 0, VERDICT_SLOWER, 1, 1},
        {METHOD_PAIRED, 0.02, 0, VERDICT_FASTER, 1, 1},
        {METHOD_PAIRED, 0.05, 0, VERDICT_SLOWER, 1, 1},
    };
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof *made);
    g_autoptr(GArray) planted = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(trials, made, G_N_ELEMENTS(made));
    g_array_append_vals(planted, (double[]){0, 0.01, 0.02, 0.05}, 4);
    g_autoptr(Calibration) calibration = calibration_new(trials, planted, 2);
    const PlantedSize *levels = (const PlantedSize *)calibration->levels->data;
    assert_int_equal(calibration->levels->len, 4);
    assert_int_equal(levels[0].flagged.count, 2);
    assert_close(levels[0].median_seconds, 3, 0);
    assert_int_equal(levels[2].flagged.count, 0);
    assert_int_equal(calibration->false_passes[METHOD_PAIRED].count, 1);
    assert_int_equal(calibration->false_passes[METHOD_PAIRED].of, 2);
    assert_close(calibration->smallest[METHOD_PAIRED], 0.05, 0);
    assert_true(isnan(calibration->smallest[METHOD_USUAL]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_have_exact_intervals),
        cmocka_unit_test(flags_are_counted_by_case_and_by_whole_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
