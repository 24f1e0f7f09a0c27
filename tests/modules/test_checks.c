/* The checks of a timed run hold for in-place buffers, varying lengths and verify hooks. */
#include "support/project.h"

static const char *const operators[] = {"in_place_model",  "in_place_reference", "in_place_verify",
                                        "in_place_agreed", "varying_model",      "varying_verify",
                                        "varying_agreed"};

static int build_modules(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("module() { cc -O1 -Iinclude -shared -fPIC -fvisibility=hidden "
                                "tests/modules/fixtures/cheats.c -o '%s'$1 $2; }; "
                                "module old && module new -DAFTER",
                                scratch_path("module-"));
    assert_status(run, 0);
    g_autofree char *values = g_strnfill(1000, '\1');
    scratch_file("project/data", values);
    return 0;
}

static Run perf(const char *cases) {
    scratch_file("project/suite", cases);
    return in_project("$ABBA perf suite --before ../module-old --after ../module-new --threads 1 "
                      "--format json --rounds 1 --seed 1 --margin 1000");
}

static Run perf_each(const char *words) {
    g_autoptr(GString) cases = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        g_string_append_printf(cases, "%s %s\n", operators[i], words);
    return perf(cases->str);
}

static void expect_each_to_fail(const char *words, const char *when) {
    g_auto(Run) run = perf_each(words);
    assert_status(run, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        g_autofree char *name = g_strconcat(operators[i], " ", words, NULL);
        const char *verdict = verdict_of(&run, g_strdelimit(name, " ", '/'));
        assert_contains(verdict, "failed: after: ");
        assert_contains(verdict, when);
    }
}

/* The fixture fails any call whose in-place buffer was not restored. */
static void right_sides_pass_with_no_warning(void **state) {
    (void)state;
    g_auto(Run) run = perf_each("x=uniform,\"data\"");
    assert_status(run, 0);
    assert_lacks(run.out, "unchecked");
}

static void a_remembered_result_fails(void **state) {
    (void)state;
    expect_each_to_fail("way=remembers", "after its inputs changed");
    expect_each_to_fail("way=remembers x=\"data\"", "on seeded values in place of the file's");
}

static void so_does_one_that_is_right_only_on_some_calls(void **state) {
    (void)state;
    expect_each_to_fail("way=seventh", "on a later call");
    expect_each_to_fail("way=late", "its first call was right");
}

static void a_length_is_checked_and_scratch_does_not_last(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"varying_model/way=short", "elements, but the model gives"},
        {"varying_verify/way=short", "verify: of another length"},
        {"varying_agreed/way=short", "elements, but the other side gives"},
        {"varying_verify/way=long", "gave 'y' a length of 501, but its size is 500"},
        {"varying_verify/way=untold", "gave no length for 'y'"},
        {"in_place_model/way=trusts", "on a later call"},
    };
    g_autoptr(GString) cases = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_string_append_printf(cases, "%s\n", expected[i][0]);
    g_auto(Run) run = perf(g_strdelimit(cases->str, "/", ' '));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_contains(verdict_of(&run, expected[i][0]), "failed: after: ");
        assert_contains(verdict_of(&run, expected[i][0]), expected[i][1]);
    }
}

static void what_could_not_be_checked_is_warned_of(void **state) {
    (void)state;
    g_auto(Run) run = perf("lenient\nreal_data x=\"data\"\n");
    assert_status(run, 0);
    assert_contains(run.out, "tighten the verify hook");
    assert_contains(run.out, "a remembered result would pass");
}

/* No processor copies the 16 MiB in ten times that. */
static void restoring_is_not_timed(void **state) {
    (void)state;
    g_auto(Run) run = perf("touch\n");
    assert_status(run, 0);
    assert_contains(run.out, "\"median_ns\":");
    assert_true(g_ascii_strtod(strchr(strstr(run.out, "\"median_ns\":"), ':') + 1, NULL) < 10e3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_sides_pass_with_no_warning),
        cmocka_unit_test(a_remembered_result_fails),
        cmocka_unit_test(so_does_one_that_is_right_only_on_some_calls),
        cmocka_unit_test(a_length_is_checked_and_scratch_does_not_last),
        cmocka_unit_test(what_could_not_be_checked_is_warned_of),
        cmocka_unit_test(restoring_is_not_timed),
    };
    return cmocka_run_group_tests(tests, build_modules, NULL);
}
