/* No result may depend on what a buffer held before the call, or pass for want of other values. */
#include "support/project.h"

#include <stdbool.h>

static const char *const operators[] = {"output_max_f32",
                                        "output_min_f64",
                                        "output_max_i32",
                                        "output_min_u32",
                                        "scratch_max_f32",
                                        "scratch_min_f64",
                                        "scratch_max_i32",
                                        "scratch_min_u32",
                                        "remembers",
                                        "tail",
                                        "wide_f32",
                                        "wide_f64",
                                        "mask",
                                        NULL};

static int build_modules(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("module() { cc -O1 -Iinclude -shared -fPIC -fvisibility=hidden "
                                "tests/modules/fixtures/leftovers.c -o '%s'$1 $2; }; "
                                "module right && module hasty -DHASTY",
                                scratch_path("module-"));
    assert_status(run, 0);
    g_autofree char *cases = g_strjoinv("\n", (char **)operators);
    scratch_file("project/suite", cases);
    scratch_file("project/loose", "loose\n");
    return 0;
}

static void check_fails_only_the_hasty(void **state) {
    (void)state;
    expect("$ABBA check --side ../module-right --seed 1", 0, "14 passed");
    g_auto(Run) run = in_project("$ABBA check --side ../module-hasty --seed 1");
    assert_status(run, 3);
    for (const char *const *name = operators; *name; name++) {
        g_autofree char *line = g_strdup_printf("FAILED  %s@v1: ", *name);
        assert_contains(run.out, line);
    }
    assert_contains(run.out, "on the scratch that it left");
    assert_contains(run.out, "mask@v1: y[0] was never written");
}

#define PERF "$ABBA perf suite --threads 1 --format json --rounds 1 --seed 1 --margin 1000 "

static void so_does_a_timed_run_on_either_side(void **state) {
    (void)state;
    g_auto(Run) right = in_project(PERF "--before ../module-right --after ../module-right");
    assert_status(right, 0);
    for (int way = 0; way < 3; way++) {
        bool before = way == 2;
        g_auto(Run) run = in_project(PERF "--before ../module-%s --after ../module-%s %s",
                                     before ? "hasty" : "right", before ? "right" : "hasty",
                                     way == 1 ? "--cold" : "");
        for (const char *const *name = operators; *name; name++)
            assert_contains(verdict_of(&run, *name), before ? "before: " : "failed: after: ");
    }
}

static void check_says_when_zeros_would_pass(void **state) {
    (void)state;
    const char *caveat = "but 'y' would pass if it were all zeros";
    expect("$ABBA check --side ../module-hasty --seed 1 --filter 'loose*'", 0, caveat);
    expect("$ABBA check loose --side ../module-hasty --seed 1", 0, caveat);
    g_autofree char *rest = output_of("$ABBA check --side ../module-right --exclude 'loose*'", 0);
    assert_lacks(rest, caveat);
}

static void a_filter_needs_no_final_slash(void **state) {
    (void)state;
    scratch_file("project/signed", "loose k=-2,2\n");
    expect("$ABBA check signed --side ../module-right --filter loose/k=-2", 0, "loose/k=-2/");
    expect("$ABBA check signed --side ../module-right --exclude loose/k=-2", 0, "1 passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_fails_only_the_hasty),
        cmocka_unit_test(so_does_a_timed_run_on_either_side),
        cmocka_unit_test(check_says_when_zeros_would_pass),
        cmocka_unit_test(a_filter_needs_no_final_slash),
    };
    return cmocka_run_group_tests(tests, build_modules, NULL);
}
