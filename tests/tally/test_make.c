/* tests/tally.mk over made-up checks with ordinary recipes. */
#include "support/test.h"

static Run make(const char *arguments) {
    scratch_file("Makefile", "CHECKS = good partial\n"
                             "EXTRA_CHECKS = bad killed later\n"
                             "good: fixture\n\t@test \"$$SHELL\" = /bin/sh && echo 'a  b' $$0\n"
                             "fixture:\n\t@$(FIXTURE)\n"
                             "partial:\n\t@echo 'SKIPPED: gears: none here'\n\t@echo more\n"
                             "bad:\n\t@exit 7\n\t@echo never\n"
                             "killed:\n\t@kill -KILL $$$$\n"
                             "later:\n\t@echo went on\n"
                             "include $(ROOT)/tests/tally.mk\n");
    /* A link keeps any space in the project's path from make. */
    return run_shell("ln -sfn \"$PWD\" '%s' && cd '%s' && "
                     "env -u MAKEFLAGS -u MAKELEVEL SHELL=/bin/sh make ROOT=root %s",
                     scratch_path("root"), scratch_path(""), arguments);
}

static void a_skip_is_named_and_counted(void **state) {
    (void)state;
    g_auto(Run) run = make("-j2 --output-sync=target check");
    assert_status(run, 0);
    assert_contains(run.out, "a  b /bin/sh\n");
    assert_true(g_str_has_suffix(run.out, "\nskipped partial: gears: none here\n"
                                          "1 passed, 0 failed, 1 skipped\n"));
}

static void a_failure_ends_its_own_check_and_fails_the_goal(void **state) {
    (void)state;
    g_auto(Run) run = make("check-extra");
    assert_status(run, 2);
    assert_lacks(run.out, "never");
    assert_contains(run.out, "went on");
    assert_true(g_str_has_suffix(run.out, "FAILED  bad: exit 7\nFAILED  killed: exit 137\n"
                                          "1 passed, 2 failed, 0 skipped\n"));
    g_auto(Run) both = make("-j2 bad check check-extra");
    assert_status(both, 2);
    assert_true(g_str_has_suffix(both.out, "\n2 passed, 2 failed, 1 skipped\n"));
}

static void other_failures_are_left_to_make(void **state) {
    (void)state;
    g_auto(Run) alone = make("bad");
    assert_status(alone, 2);
    g_auto(Run) unbuilt = make("check FIXTURE=false");
    assert_status(unbuilt, 2);
    assert_lacks(unbuilt.out, "passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skip_is_named_and_counted),
        cmocka_unit_test(a_failure_ends_its_own_check_and_fails_the_goal),
        cmocka_unit_test(other_failures_are_left_to_make),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
