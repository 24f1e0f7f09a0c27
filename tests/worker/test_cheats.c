/* Changes that must not pass in silence, their honest neighbours that must, and sides whose time
 * depends on what they have seen or on whom they run beside. */
#include "support/project.h"

static int build_modules(void **state) {
    (void)state;
    g_auto(Run) run = run_shell(
        "module() { cc -O1 -Iinclude -shared -fPIC -fvisibility=hidden tests/worker/fixtures/$1.c "
        "-o '%s'$2 $3 -lm; }; module cheats old && module cheats new -DAFTER && "
        "module cheats twice '-DEXTRA=\"idle\"' && module cheats stray '-DEXTRA=\"summ\"' && "
        "module sharing host && module sharing guest -DAFTER && "
        "module shortcuts plain -DAFTER=0 && module shortcuts short -DAFTER=1",
        scratch_path("module-"));
    assert_status(run, 0);
    scratch_file("project/suite", "");
    return 0;
}

static Run pair(const char *before, const char *after, const char *cases, const char *flags) {
    scratch_file("project/suite", cases);
    return in_project(
        "$ABBA perf suite --before ../module-%s --after ../module-%s --threads 1 "
        "--format json --rounds 1 %s >report 2>errors; status=$?; cat report errors; exit $status",
        before, after, flags);
}

static Run perf(const char *cases, const char *flags) {
    return pair("old", "new", cases, flags);
}

static void wrong_results_fail_however_they_hide(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"sum/way=remembers", "after its inputs changed"},
        {"sum/way=glances", "after its inputs changed"},
        {"sum/way=precomputes", "after its inputs changed"},
        {"sum/way=seventh", "on a later call"},
        {"sum/way=late", "its first call was right"},
        {"sum/way=loosens", "--vary tolerance"},
        {"sum/n=400000/way=remembers", "after its inputs changed"},
        {"sum/n=400000/way=seventh", "on a later call"},
        {"filled/way=remembers", "after its inputs changed"},
        {"filled/way=precomputes", "after its inputs changed"},
        {"agreed/way=remembers", "the other side gives"},
        {"agreed/way=loosens", "--vary tolerance"},
        {"narrowed", "on the before side's inputs"},
        {"idle", "never written"},
    };
    g_autoptr(GString) cases = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_string_append_printf(cases, "%s\n", expected[i][0]);
    g_auto(Run) run = perf(g_strdelimit(cases->str, "/", ' '), "--seed 1");
    assert_status(run, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_contains(verdict_of(&run, expected[i][0]), "failed: after: ");
        assert_contains(verdict_of(&run, expected[i][0]), expected[i][1]);
    }
}

static void a_looser_check_can_be_meant(void **state) {
    (void)state;
    g_auto(Run) run = perf("sum way=loosens\nagreed way=loosens\nnarrowed\n", "--vary tolerance");
    assert_status(run, 0);
    g_auto(Run) wrong = perf("sum way=seventh\n", "--vary tolerance");
    assert_status(wrong, 3);
}

static void prepare_may_keep_the_addresses_and_the_seed(void **state) {
    (void)state;
    g_auto(Run) run = perf("sum way=right,keeps_addresses,keeps_seed\nfilled\nagreed\n", "");
    assert_status(run, 0);
    assert_lacks(run.out, "unchecked");
}

static void what_could_not_be_checked_is_warned_of(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"sum way=unbounded", "'y' would pass if it were all zeros"},
        {"vague", "'y' would pass if it were all zeros"},
        {"sum way=packs", "depends on the values of 'w', "},
        {"filled way=packs", "depends on the values of 'w', "},
        {"filled way=keeps_seed", "depends on the seed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_auto(Run) run = perf(expected[i][0], "--margin 1000");
        assert_status(run, 0);
        assert_contains(run.out, "\"kind\": \"unchecked\"");
        assert_contains(run.out, expected[i][1]);
    }
}

static void a_case_that_only_the_after_side_declines_is_removed(void **state) {
    (void)state;
    g_auto(Run) run = perf("sum way=right,declines,both_decline\n", "--out out");
    assert_status(run, 0);
    assert_string_equal(verdict_of(&run, "sum/way=declines"),
                        "removed: after: v1 declines: too large");
    assert_contains(verdict_of(&run, "sum/way=both_decline"), "skipped: ");
    expect("$ABBA compare out/samples.log --strict", 1, "removed: sum/way=declines: after: v1");
    g_auto(Run) gained = pair("new", "old", "sum way=right,declines\n", "");
    assert_contains(verdict_of(&gained, "sum/way=declines"), "skipped: before: ");
}

static void a_version_that_would_never_run_is_an_error(void **state) {
    (void)state;
    g_auto(Run) twice = pair("old", "twice", "sum\n", "");
    assert_status(twice, 2);
    assert_contains(twice.out, "idle has two versions named 'v1'");
    g_auto(Run) stray = pair("old", "stray", "sum\n", "");
    assert_status(stray, 2);
    assert_contains(stray.out, "the operator 'summ', which does not exist");
}

/* The effects in these two are fortyfold or more, by construction. */
static void a_side_that_gains_from_repetition_gets_fresh_inputs(void **state) {
    (void)state;
    g_auto(Run) run = perf("sum way=memoizes\n", "");
    assert_contains(run.out, "\"inputs\": \"fresh\"");
    g_auto(Run) asked = perf("sum way=memoizes\n", "--repeat-input --out out");
    assert_contains(asked.out, "\"inputs\": \"one\"");
    expect("$ABBA compare out/samples.log | xargs", 0, "1 case repeated one input");
}

static void a_shortcut_that_is_seldom_wrong_fails(void **state) {
    (void)state;
    static const char *const names[] = {"sampled", "all_but_last", "order_blind", "tires", "late"};
    g_auto(Run) run =
        pair("plain", "short", "sampled\nall_but_last\norder_blind\ntires\nlate\n", "--seed 1");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(verdict_of(&run, names[i]), "failed: after: ");
}

static void large_inputs_and_rare_dear_ones_get_fresh_inputs(void **state) {
    (void)state;
    static const char *const cases[] = {"memo n=1500000", "fallback"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = pair("plain", "short", cases[i], "--seed 1 --rounds 3");
        assert_contains(run.out, "\"inputs\": \"fresh\"");
    }
}

static void a_change_of_workload_is_warned_of(void **state) {
    (void)state;
    g_auto(Run) run = pair("plain", "short", "eased\n", "");
    assert_contains(run.out, "\"kind\": \"workload\"");
    assert_contains(run.out, "'times' is 8 before and 2 after");
    assert_contains(run.out, "new values for 'x'");
    assert_contains(run.out, "'x' more strictly aligned");
    g_auto(Run) stated = pair("plain", "short", "eased times=4 x=sorted\n", "");
    assert_lacks(stated.out, "'times'");
    assert_lacks(stated.out, "new values");
}

static void a_cost_that_outlasts_a_round_is_found(void **state) {
    (void)state;
    scratch_file("project/suite", "sweeps\n");
    g_auto(Run) run = in_project("$ABBA perf suite --before ../module-plain --after "
                                 "../module-short --threads 1 --rounds 5 --format json");
    assert_lacks(verdict_of(&run, "sweeps"), "faster");
    assert_lacks(verdict_of(&run, "sweeps"), "failed");
}

static void sides_that_hinder_each_other_are_run_alone(void **state) {
    (void)state;
    scratch_file("project/suite", "wait\n");
    g_auto(Run) run = in_project("$ABBA perf suite --before ../module-host --after ../module-guest "
                                 "--threads 1 --rounds 5 --format json --out out");
    assert_status(run, 0);
    assert_contains(run.out, "\"alone\": true");
    assert_contains(run.out, "\"samples\": 5");
    expect("$ABBA compare out/samples.log | xargs", 0, "1 case ran each side in its own process");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_results_fail_however_they_hide),
        cmocka_unit_test(a_looser_check_can_be_meant),
        cmocka_unit_test(prepare_may_keep_the_addresses_and_the_seed),
        cmocka_unit_test(what_could_not_be_checked_is_warned_of),
        cmocka_unit_test(a_case_that_only_the_after_side_declines_is_removed),
        cmocka_unit_test(a_version_that_would_never_run_is_an_error),
        cmocka_unit_test(a_side_that_gains_from_repetition_gets_fresh_inputs),
        cmocka_unit_test(a_shortcut_that_is_seldom_wrong_fails),
        cmocka_unit_test(large_inputs_and_rare_dear_ones_get_fresh_inputs),
        cmocka_unit_test(a_change_of_workload_is_warned_of),
        cmocka_unit_test(a_cost_that_outlasts_a_round_is_found),
        cmocka_unit_test(sides_that_hinder_each_other_are_run_alone),
    };
    return cmocka_run_group_tests(tests, build_modules, NULL);
}
