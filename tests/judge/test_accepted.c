#include "judge/accepted.h"
#include "support/test.h"

#include <math.h>

static double allowance(const char *now, const char *before) {
    g_autoptr(Record) record = record_for_run(true);
    const Benchmark *benchmark = side_benchmark(stored_side(record), "blur/n=1");
    g_autoptr(GArray) lines = accepted_parse(now, NULL), old = accepted_parse(before, NULL);
    g_autofree char *kept = accepted_format(old);
    g_autoptr(GArray) spent = accepted_parse(kept, NULL);
    accepted_apply(record, lines, spent);
    return isnan(benchmark->accepted) ? 0 : benchmark->accepted;
}

static void only_what_the_before_side_lacks_counts(void **state) {
    (void)state;
    const struct {
        const char *now, *before;
        double ratio;
    } cases[] = {
        {"# why\r\n\r\n blur/*\t+20%  a\r\n", "", 1.2},
        {"\"blur/n=1\" 1.5× # a", "", 1.5},
        {"blur/n=2 20% a", "", 0},
        {"blur/* 20% a\n* 2x b", "", 2.4},
        {"blur/* 20% a", "blur/* 20% a", 1},
        {"blur/* 20% reworded", "blur/n=1 20% a", 1},
        {"blur/* 50% a", "blur/* 20% a", 1.25},
        {"blur/* 10% a", "blur/* 20% a", 1},
        {"blur/* 20% b\nblur/* 20% a", "blur/* 20% a", 1.2},
        {"blur/* 20% a\nblur/* 20% a", "blur/* 20% a", 1.2},
        {"blur/* 10% b", "blur/* 20% a", 1.1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_close(allowance(cases[i].now, cases[i].before), cases[i].ratio, 1e-6);
}

static void a_line_needs_a_size_and_a_reason(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\nblur 20%", ":2: say why"},       {"blur 20 why", "expected cases"},
        {"blur 0.5x why", "no slowdown"},    {"blur -5% why", "expected cases"},
        {"blur infx why", "expected cases"}, {"<<<<<<< HEAD", "expected cases"},
        {"blur 5% \xff", "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(accepted_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void a_further_loss_is_not_excused_and_spare_room_is_named(void **state) {
    (void)state;
    const struct {
        double ratio, high;
        Verdict verdict;
        bool excused, warned;
    } cases[] = {
        {1.20, 1.22, VERDICT_SLOWER, true, false},
        {1.224, 1.40, VERDICT_SLOWER, false, false},
        {1.04, 1.05, VERDICT_SLOWER, true, true},
        {1.10, 1.19, VERDICT_INCONCLUSIVE, true, false},
        {1.10, 1.30, VERDICT_INCONCLUSIVE, false, false},
        {1.00, 1.01, VERDICT_SAME, false, true},
    };
    const Benchmark after = {.accepted = 1.2, .accepted_for = "why"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) warnings = warnings_new();
        Result result = {.name = "blur",
                         .verdict = cases[i].verdict,
                         .ratio = cases[i].ratio,
                         .high = cases[i].high,
                         .after.benchmark = &after};
        accepted_judge(&result, 0.02, warnings);
        g_free(result.reason);
        assert_int_equal(result.excused, cases[i].excused);
        assert_int_equal(warnings->len, cases[i].warned);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_the_before_side_lacks_counts),
        cmocka_unit_test(a_line_needs_a_size_and_a_reason),
        cmocka_unit_test(a_further_loss_is_not_excused_and_spare_room_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
