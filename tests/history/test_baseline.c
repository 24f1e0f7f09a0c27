#include "support/project.h"

#define BASELINE "$ABBA run quick --baseline --threads 1 --rounds 5 "
#define REPEAT(count) \
    "sed -i 's/REPEATS [0-9]*$/REPEATS " count "/' kernels/twice/twice.c && git commit -qam x && "

static void the_first_baseline_keeps_its_note(void **state) {
    (void)state;
    g_auto(Run) run = in_project(
        BASELINE "--note 'first\nBenchmarkx 1 1 ns/op' && $ABBA show baselines/quick.log "
                 "--format json");
    assert_status(run, 0);
    assert_contains(run.err, "no earlier baselines/quick.log");
    assert_contains(run.out, "\"note\": \"first\\nBenchmarkx 1 1 ns/op\"");
    assert_lacks(run.out, "\"name\": \"x\"");
}

static void a_slowdown_is_replayed_shown_and_accepted(void **state) {
    (void)state;
    g_auto(Run) run = in_project(REPEAT("20") BASELINE "--note safer && cat baselines/quick.log");
    assert_status(run, 0);
    assert_contains(run.out, "(first");
    assert_contains(run.out, "Paired");
    assert_contains(run.out, "\nnote: safer\n");
    assert_true(g_regex_match_simple(" \\+\\d{3,}[\\d.]*% ", run.out, 0, 0));
}

static void the_same_kernels_are_not_replayed_and_the_note_is_not_inherited(void **state) {
    (void)state;
    g_auto(Run) run = in_project(BASELINE "&& ! grep '^note' baselines/quick.log");
    assert_status(run, 0);
    assert_contains(run.out, "no code moved");
}

static void a_baseline_that_cannot_be_replayed_gives_stored_times(void **state) {
    (void)state;
    g_auto(Run) run = in_project("sed -i '/-tree: /d' baselines/quick.log && " BASELINE);
    assert_status(run, 0);
    assert_contains(run.out, "Stored times only");
    assert_contains(run.out, "so it cannot be replayed.\n");
    assert_contains(run.out, "Unpaired");
}

static void a_damaged_baseline_is_replaced(void **state) {
    (void)state;
    g_auto(Run) run = in_project("sed -i '$d' baselines/quick.log && " BASELINE
                                 "&& $ABBA show baselines/quick.log");
    assert_status(run, 0);
    assert_contains(run.err, "cannot show what moved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_baseline_keeps_its_note),
        cmocka_unit_test(a_slowdown_is_replayed_shown_and_accepted),
        cmocka_unit_test(the_same_kernels_are_not_replayed_and_the_note_is_not_inherited),
        cmocka_unit_test(a_baseline_that_cannot_be_replayed_gives_stored_times),
        cmocka_unit_test(a_damaged_baseline_is_replaced),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
