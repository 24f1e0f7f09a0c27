#include "support/project.h"

#define SLOW_DOWN "sed -i 's/REPEATS 1$/REPEATS 20/' kernels/twice/twice.c"
#define PERF "$ABBA perf quick --threads 1 --format json "

static int setup(void **state) {
    project_setup(state);
    expect(PERF, 2, "there is no baselines/quick.log");
    expect("$ABBA run quick --baseline --threads 1 && git add -A && git commit -qm baseline", 0,
           "wrote baselines/quick.log");
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect("git checkout -q . && git clean -qfd && echo restored", 0, "restored");
    return 0;
}

static void a_slower_kernel_is_named_and_its_log_repeats_the_report(void **state) {
    (void)state;
    g_auto(Run) live = in_project(SLOW_DOWN "; " PERF "--out out");
    assert_status(live, 1);
    assert_string_equal(verdict_of(&live, "twice/n=2000"), "slower: ");
    g_auto(Run) saved = in_project("$ABBA compare out/samples.log --format json");
    assert_string_equal(saved.out, live.out);
    expect("cat out/report.md", 0, "stored");
    expect("git status --porcelain | tr '\\n' /", 0, " M kernels/twice/twice.c/?? out//");
}

static void a_wrong_kernel_gives_the_first_wrong_element(void **state) {
    (void)state;
    expect("sed -i 's/= 2 \\* x\\[i\\]/= (i < 40 ? 2 : 3) * x[i]/' kernels/twice/twice.c; " PERF, 3,
           "y[40] is");
}

static void the_baseline_is_the_default_under_other_variables_too(void **state) {
    (void)state;
    expect(SLOW_DOWN "; " PERF "--after-var INDEX=32", 1, "baselines/quick.log");
}

static void a_wrong_kernel_fails_even_where_the_before_side_declines(void **state) {
    (void)state;
    expect("sed -i 's/= 2 \\* x/= 3 * x/' kernels/twice/twice.c; echo twice n=9 fault=decline >s; "
           "$ABBA perf s --before HEAD@broken",
           3, "y[0] is");
}

static void other_buffers_are_not_comparable(void **state) {
    (void)state;
    expect("sed -i 's/^    double n = /if (parameters[N] == 100) layout->elements[0]++;\\n&/' "
           "kernels/twice/twice.c; " PERF "--rounds 1",
           4, "different buffers");
}

static void a_baseline_refuses_uncommitted_kernels(void **state) {
    (void)state;
    expect(SLOW_DOWN "; $ABBA run quick --baseline", 2, "kernels/twice/twice.c");
    expect("git diff --quiet baselines && echo intact", 0, "intact");
}

static void cases_come_and_go(void **state) {
    (void)state;
    g_auto(Run) run = in_project("echo twice n=100,7 >suites/quick; " PERF "--rounds 1 --strict");
    assert_status(run, 1);
    assert_contains(verdict_of(&run, "twice/n=2000"), "removed");
    assert_contains(verdict_of(&run, "twice/n=7"), "inconclusive");
}

static void revisions_resolve_from_a_subdirectory(void **state) {
    (void)state;
    expect("cd kernels/twice; " PERF "--rounds 1 --before 'HEAD@{1}@v1' --after HEAD", 0, "paired");
}

static void without_history_only_the_same_content_replays(void **state) {
    (void)state;
    expect("mkdir ../tarball && git archive HEAD | tar -xC ../tarball && cd ../tarball && " PERF
           "--rounds 1",
           0, "paired");
    expect("cd ../tarball && rm -r build && " SLOW_DOWN " && " PERF, 2,
           "this is no git repository");
    expect("cd ../tarball && " PERF "--no-replay", 1, "\"margin\": 0.5");
}

static void a_log_names_objects_and_never_commands(void **state) {
    (void)state;
    expect("sed 's/^kernels-tree: .*/kernels-tree: --help/' baselines/quick.log >a.log; " PERF
           "--before a.log",
           2, "names no git trees");
    expect("sed 's/^suite:.*/version: $(shell touch x)/' baselines/quick.log >a.log; " PERF
           "--before a.log",
           2, "is no version's name");
    expect("sed 's/^suite:.*/variables: CC=false/' baselines/quick.log >a.log; " PERF
           "--before a.log --rounds 1",
           0, "paired");
}

static void unknown_names_list_the_known(void **state) {
    (void)state;
    expect(PERF "--before @v9", 2, "unknown version 'v9'; known: broken, v1");
    expect(PERF "--before nowhere", 2, "neither a file nor a git revision");
    expect(PERF "--isa mmx", 2, "known: scalar, neon, avx2, avx512");
    expect("$ABBA perf slow", 2, "known: quick");
    expect("printf '\\nthrice n=1' >s; $ABBA run s -o -", 2,
           "s:2: unknown operator 'thrice'; known: ");
    expect("echo twice m=1 >s; $ABBA run s -o -", 2,
           "s:1: twice has no parameter 'm'; known: n, fault");
    expect("echo twice n=0 >s; $ABBA run s -o -", 2, "s:1: n=0 is below the least, 1");
    expect("echo twice n=4611686018427387904 >s; $ABBA run s -o -", 2, "overflows");
    expect("echo oops >>kernels/twice/twice.c; " PERF, 2, "building the working tree");
}

static void list_and_check_print_what_they_should(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project("$ABBA list && $ABBA check --version v1 --seed 3 && $ABBA check quick --seed 3");
    assert_status(run, 0);
    assert_golden(run.out, "tests/measure/list-and-check.golden");
}

static void calibration_finds_planted_work(void **state) {
    (void)state;
    expect("$ABBA calibrate quick --filter '*2000' --plant 900 --passes 1 --limit 60 --out out | "
           "grep '^paired .* 1 of 1  *100%' && cat out/report.json",
           0, "\"smallest_detectable\": 9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_slower_kernel_is_named_and_its_log_repeats_the_report, restore),
        cmocka_unit_test_teardown(a_wrong_kernel_gives_the_first_wrong_element, restore),
        cmocka_unit_test_teardown(the_baseline_is_the_default_under_other_variables_too, restore),
        cmocka_unit_test_teardown(a_wrong_kernel_fails_even_where_the_before_side_declines,
                                  restore),
        cmocka_unit_test_teardown(other_buffers_are_not_comparable, restore),
        cmocka_unit_test_teardown(a_baseline_refuses_uncommitted_kernels, restore),
        cmocka_unit_test_teardown(cases_come_and_go, restore),
        cmocka_unit_test(revisions_resolve_from_a_subdirectory),
        cmocka_unit_test(without_history_only_the_same_content_replays),
        cmocka_unit_test_teardown(a_log_names_objects_and_never_commands, restore),
        cmocka_unit_test_teardown(unknown_names_list_the_known, restore),
        cmocka_unit_test(list_and_check_print_what_they_should),
        cmocka_unit_test_teardown(calibration_finds_planted_work, restore),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
