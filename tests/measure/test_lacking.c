/* A case that one side lacks, or cannot describe, never vanishes or changes its meaning. */
#include "support/project.h"

#define QUICKLY " --threads 1 --rounds 2 --format json"
#define IN_DESCRIBE(code) \
    "sed '/^static const char .describe/a " code "' kernels/twice/twice.c >old.c; "
#define PAIR "$ABBA perf quick --strict --before old.c --after kernels/twice/twice.c" QUICKLY

static void a_crash_in_describing_fails_the_case_on_either_side(void **state) {
    (void)state;
    g_auto(Run) run = in_project(IN_DESCRIBE("if (parameters[N] == 100) abort();") PAIR);
    assert_status(run, 3);
    assert_contains(verdict_of(&run, "twice/n=100"),
                    "failed: before: while describing the case: crashed");
    assert_lacks(verdict_of(&run, "twice/n=2000"), "failed");
    g_auto(Run) swapped = in_project("$ABBA perf quick --before @v1 --after old.c" QUICKLY);
    assert_status(swapped, 3);
    assert_contains(verdict_of(&swapped, "twice/n=100"), "failed: after: while describing");
}

static void a_refusal_by_the_before_side_is_added_with_its_cause(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project(IN_DESCRIBE("if (parameters[N] == 100) return \"too small\";") PAIR);
    assert_string_equal(verdict_of(&run, "twice/n=100"), "added: ");
    assert_contains(run.out, "the before side refuses it: too small");
}

/* The first commit has `twice`, and the working tree `doubled` in its place. Both have `kept`. */
static void the_scoreboard_lists_what_either_side_lacks(void **state) {
    (void)state;
    expect("git clone -q . ../renamed && cd ../renamed && sed -i 's/\"unreferenced\"/\"kept\"/' "
           "kernels/twice/twice.c && "
           "git commit -qam kept && sed -i 's/\"twice\"/\"doubled\"/' kernels/twice/twice.c && "
           "printf 'doubled n=9\\ntwice n=9\\nkept n=9\\n' >suites/quick",
           0, "");
    g_auto(Run) run = in_project("cd ../renamed; timeout 60 $ABBA scoreboard quick --side HEAD "
                                 "--rounds 3 --threads 1 --out out >&2 && "
                                 "grep -E '^      \"(name|skipped|best_peer)\"|\"rounds\"' "
                                 "out/scoreboard.json | tr -d ' \\n' | sed 's/;known[^\"]*//'");
    assert_status(run, 0);
    assert_contains(
        run.out, "\"name\":\"doubled/"
                 "n=9\",\"skipped\":\"ithasnosuchcase:unknownoperator'doubled'\",\"best_peer\":"
                 "null,\"rounds\":0,"
                 "\"name\":\"twice/n=9\",\"skipped\":null,\"best_peer\":null,\"rounds\":0,"
                 "\"name\":\"kept/n=9\",\"skipped\":null,\"best_peer\":\"broken\",\"rounds\":3,");
    assert_contains(run.err, "skipped: doubled/n=9: it has no such case");
    expect("cd ../renamed; echo nothing n=1 >none; $ABBA scoreboard none --side HEAD", 2,
           "none:1: unknown operator");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_in_describing_fails_the_case_on_either_side),
        cmocka_unit_test(a_refusal_by_the_before_side_is_added_with_its_cause),
        cmocka_unit_test(the_scoreboard_lists_what_either_side_lacks),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
