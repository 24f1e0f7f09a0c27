/* `abba rank` as a user runs it. No test depends on which candidate is the faster. */
#include "support/project.h"

#define RANK "$ABBA rank quick --threads 1 --rounds 2 "
#define SOURCE "kernels/twice/twice.c"
#define COMPILE "cc -shared -fPIC -fvisibility=hidden -Iinclude " SOURCE " -lm "

static void values_make_candidates_and_the_log_gives_the_report_again(void **state) {
    (void)state;
    g_autofree char *live = output_of(
        RANK SOURCE " -L r 1,2,3 --var 'CFLAGS=-O1 -DREPEATS={r}' --out out 2>/dev/null", 0);
    assert_contains(live, SOURCE " r=3");
    assert_contains(live, "all 3 pairs");
    g_autofree char *again = output_of("$ABBA compare out/ranking.log", 0);
    assert_string_equal(live, again);
    expect("$ABBA compare out/ranking.log --format json | cmp - out/ranking.json && "
           "$ABBA compare out/ranking.log --format markdown | cmp - out/ranking.md && "
           "grep '^cases:' out/ranking.log",
           0, "cases: 6");
    g_autofree char *one = output_of("$ABBA compare out/ranking.log --exclude '*=100'", 0);
    assert_lacks(one, "n=100");
    expect("$ABBA compare out/ranking.log --format html", 2, "text|markdown|json");
    expect("grep -v n=100/pair=1,3 out/ranking.log | $ABBA compare -", 2,
           "lacks twice/n=100/pair=1,3");
}

static void each_pair_runs_its_own_two_candidates(void **state) {
    (void)state;
    g_autofree char *both = output_of("sed 's/2 \\* x/3 * x/' " SOURCE " >wrong.c; cp " SOURCE
                                      " right.c; " RANK "right.c @v1 wrong.c HEAD",
                                      3);
    assert_contains(both, "failed: twice/n=100: wrong.c: y[");
    assert_lacks(both, "failed: twice/n=100: right.c");
    assert_lacks(both, "failed: twice/n=100: @v1");
    assert_lacks(both, "failed: twice/n=100: HEAD");
    assert_contains(both, "Exit 3");
}

static void a_parameter_without_a_mark_is_a_variable(void **state) {
    (void)state;
    expect(RANK "-L INDEX 32,64", 0, "INDEX=32");
    expect(RANK "-L TILE 8,16", 2, "unknown build variable 'TILE'");
}

static void a_module_built_otherwise_is_not_comparable(void **state) {
    (void)state;
    expect(COMPILE "-O1 -o a.so && cp a.so b.so && " COMPILE "-O0 -o c.so && " RANK
                   "a.so b.so c.so",
           4, "Not comparable");
    expect(RANK "a.so b.so c.so --vary feature-debug", 0, "c.so");
}

static void mistakes_are_named(void **state) {
    (void)state;
    expect(RANK "@v1", 2, "2 to 32 candidates");
    expect(RANK "-P n 1 33", 2, "these are 33");
    expect(RANK "@v1 @v1", 2, "'@v1' is given twice");
    expect(RANK "@v1 @v7", 2, "v7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_make_candidates_and_the_log_gives_the_report_again),
        cmocka_unit_test(each_pair_runs_its_own_two_candidates),
        cmocka_unit_test(a_parameter_without_a_mark_is_a_variable),
        cmocka_unit_test(a_module_built_otherwise_is_not_comparable),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
