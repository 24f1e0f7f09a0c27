#include "judge/paired.h"
#include "support/records.h"
#include "support/test.h"

#include <math.h>

static void verdicts_follow_the_margin(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "under half", 1.009, 1.009, 40);
    add_rounds(record, "over half", 1.015, 1.015, 40);
    add_rounds(record, "gain", 0.9, 0.9, 5);
    add_rounds(record, "one round", 2, 2, 1);
    add_rounds(record, "no round", 1, 1, 0);
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(result_named(comparison, "under half")->verdict, VERDICT_SAME);
    assert_int_equal(result_named(comparison, "over half")->verdict, VERDICT_SLOWER);
    assert_int_equal(result_named(comparison, "gain")->verdict, VERDICT_FASTER);
    const Result *one = result_named(comparison, "one round");
    assert_int_equal(one->verdict, VERDICT_INCONCLUSIVE);
    assert_close(one->ratio, 2, 1e-12);
    assert_true(isnan(one->low));
    assert_string_equal(result_named(comparison, "no round")->reason, "no round finished");
    assert_int_equal(count_warnings(comparison, "tail") + count_warnings(comparison, "noisy"), 0);
}

static void the_totals_overrule_the_medians(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "rare slow calls", 1, 1.2, 20);
    add_rounds(record, "a gain that costs more", 0.9, 1.2, 20);
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(comparison->counts[VERDICT_SLOWER], 2);
    assert_close(result_named(comparison, "rare slow calls")->ratio, 1.2, 1e-4);
    assert_int_equal(count_warnings(comparison, "tail"), 2);
}

static void doubtful_totals_withhold_same(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    Benchmark *after = add_rounds(record, "case", 1, 1.03, 5);
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(result_named(comparison, "case")->verdict, VERDICT_INCONCLUSIVE);
    assert_contains(result_named(comparison, "case")->reason, "the total time by +3.0%");
    assert_false(paired_is_decided(after, 1, DEFAULT_MARGIN));
}

static void a_small_flag_waits_for_enough_rounds(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "small, five", 1.04, 1.04, 5);
    add_rounds(record, "small, ten", 1.04, 1.04, 10);
    add_rounds(record, "large, five", 1.1, 1.1, 5);
    add_rounds(record, "in a third of the rounds", 1, 1, 100);
    add_rounds(record, "in a third of the rounds", 1.1, 1.1, 50);
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(comparison->counts[VERDICT_SLOWER], 3);
    assert_contains(result_named(comparison, "small, five")->reason, "about 3 more rounds");
}

static void a_case_stops_only_at_a_look(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    g_autoptr(GString) stops = g_string_new(NULL);
    for (guint rounds = 1; rounds <= 3000; rounds++)
        if (paired_is_decided(add_rounds(record, "case", 1.5, 1.5, 1), 1, DEFAULT_MARGIN))
            g_string_append_printf(stops, "%u ", rounds);
    assert_string_equal(stops->str, "5 10 20 40 80 160 320 640 1280 ");
}

static void same_stops_early_only_near_zero(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    assert_true(paired_is_decided(add_rounds(record, "near", 1.005, 1, 5), 1, DEFAULT_MARGIN));
    assert_false(paired_is_decided(add_rounds(record, "far", 1.012, 1, 5), 1, DEFAULT_MARGIN));
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(comparison->counts[VERDICT_SAME], 2);
}

static void the_correction_is_the_runs_own(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "a", 1, 1, 10);
    add_rounds(record, "b", 1, 1, 10);
    g_autoptr(Comparison) whole = judged(record);
    g_autoptr(Comparison) part =
        judge(record, NULL, &(JudgeOptions){NAN, .filter = only("a")}, NULL);
    const Result *a = result_named(whole, "a");
    assert_close(result_named(part, "a")->corrected_high, a->corrected_high, 0);

    side_set(record_side(record, AFTER), "cases", "25");
    g_autoptr(Comparison) larger = judged(record);
    /* Trimming leaves 7 degrees of freedom: t is 7.8846 at 0.05 / (25 × 10 × 2) and 2.3646 at 0.05.
     */
    const Result *wide = result_named(larger, "a");
    assert_close(log(wide->corrected_high / wide->ratio) / log(wide->high / wide->ratio),
                 7.8846 / 2.3646, 1e-3);
}

static void the_margin_comes_from_the_log_unless_given(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "case", 1.03, 1.03, 10);
    side_set(record_side(record, AFTER), "margin", "0.1");
    g_autoptr(Comparison) logged = judged(record);
    assert_int_equal(logged->counts[VERDICT_SAME], 1);
    g_autoptr(Comparison) given = judge(record, NULL, &(JudgeOptions){.margin = 0.02}, NULL);
    assert_int_equal(given->counts[VERDICT_SLOWER], 1);

    g_autoptr(GError) error = NULL;
    side_set(record_side(record, AFTER), "margin", "wide");
    assert_null(judge(record, NULL, &(JudgeOptions){.margin = NAN}, &error));
    assert_contains(error->message, "'wide'");
}

static void noise_is_named(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "case", 0.9, 0.9, 5);
    add_rounds(record, "case", 1.1, 1.1, 5);
    g_autoptr(Comparison) comparison = judged(record);
    assert_contains(result_named(comparison, "case")->reason, "more rounds would decide");
    assert_int_equal(count_warnings(comparison, "noisy"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_follow_the_margin),
        cmocka_unit_test(the_totals_overrule_the_medians),
        cmocka_unit_test(doubtful_totals_withhold_same),
        cmocka_unit_test(a_small_flag_waits_for_enough_rounds),
        cmocka_unit_test(a_case_stops_only_at_a_look),
        cmocka_unit_test(same_stops_early_only_near_zero),
        cmocka_unit_test(the_correction_is_the_runs_own),
        cmocka_unit_test(the_margin_comes_from_the_log_unless_given),
        cmocka_unit_test(noise_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
