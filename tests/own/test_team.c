/* The gate and its baseline through branches, merges and other people's clones. */
#include "support/project.h"

/* The losses are severalfold and the margin is wide, so a loaded machine changes no verdict. */
#define PERF "$ABBA perf quick --threads 1 --margin 30 --budget 600 "
#define ONCE "$ABBA perf quick --threads 1 --rounds 1 "
#define BASELINE "$ABBA run quick --baseline --threads 1 --rounds 2 "
#define REPEAT(count) "sed -i 's/REPEATS [0-9]*$/REPEATS " count "/' kernels/twice/twice.c && "
#define COMMIT "git add -A && git commit -qm x && "
#define CLONE(flags, name) \
    "git clone -q " flags " \"file://$PWD\" ../" name " && cd ../" name " && "
#define ACCEPT(line) "echo '" line "' >>baselines/accepted && "
/* An operator in a folder of its own, which includes a header that others might. */
#define ADD_BLUR                                                           \
    "mkdir kernels/blur kernels/shared && touch kernels/shared/help.h && " \
    "(cd kernels/blur && $ABBA init blur >/dev/null && rm blur.suite && "  \
    "sed -i 's|^ABBA_MODULE.*|#include \"shared/help.h\"|' blur.c) && "

static int setup(void **state) {
    project_setup(state);
    expect("echo twice n=2000 >suites/quick && git branch -M main && " COMMIT BASELINE
           "--note 'the start' && " COMMIT "git tag start",
           0, "wrote");
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect("git reset -q --hard && git checkout -qB main start && git clean -qfd && echo restored",
           0, "restored");
    return 0;
}

static void every_format_says_what_was_compared(void **state) {
    (void)state;
    g_autofree char *head = output_of("git rev-parse --short=10 HEAD", 0);
    g_autofree char *first = output_of("git rev-parse --short=10 HEAD~", 0);
    expect("sed -i 's/\"v1\"/\"v2\"/' kernels/twice/twice.c && " ONCE "--out ../out >../out.txt; "
           "cat ../out.txt",
           0, "version: v1 → v2: twice\n");
    const char *const files[] = {"out.txt", "out/report.md", "out/report.html", "out/junit.xml"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *report = read_file(scratch_path(files[i]));
        g_autofree char *after = g_strdup_printf("commit %.10s with uncommitted changes", head);
        g_autofree char *before = g_strdup_printf("commit %.10s", first);
        const char *const parts[] = {before, after, "the start", "v1 → v2", "stored", "1 thread"};
        for (size_t k = 0; k < G_N_ELEMENTS(parts); k++)
            assert_contains(report, parts[k]);
    }
    expect("grep -c '\"stored-threads\": \"1\"' ../out/report.json", 0, "1");
    expect("git checkout -q . && " ONCE "--before HEAD", 0, ", no uncommitted changes");
    expect("$ABBA perf quick --threads 2 --rounds 1 --no-replay | grep ^stored:", 0, "1 thread\n");
}

static void an_accepted_slowdown_passes_once(void **state) {
    (void)state;
    expect(REPEAT("8") PERF "--accept ' '", 2, "say why");
    expect(PERF "--before @v1 --accept why", 2, "against a baseline or a revision");
    expect(PERF "--accept 'it rounds well' --out ../out", 0, "slower (accepted)");
    expect("cat baselines/accepted", 0, "x  it rounds well\n");
    expect("cd ../out && $ABBA compare samples.log && ! grep '<failure' junit.xml && grep -l "
           "'accepted up to.*it rounds well' report.md report.html report.json junit.xml | wc -l",
           0, "\n4\n");
    expect("rm baselines/accepted && " ACCEPT("twice/* 24x it rounds well") COMMIT PERF
           "--before HEAD~ --strict && " PERF,
           0, "accepted up to");
    expect(REPEAT("100") PERF, 1, "beyond the +2300.0% accepted");
    expect(REPEAT("64") "sed -i s/well/better/ baselines/accepted && " PERF "--before HEAD", 1,
           "is spent");
    expect("git checkout -q . && " BASELINE ">/dev/null && " REPEAT("64") PERF, 1, "is spent");
}

static void a_line_added_after_the_baseline_is_spent_too(void **state) {
    (void)state;
    expect(REPEAT("8") COMMIT BASELINE ">/dev/null && " COMMIT ACCEPT("twice/* 24x late")
               COMMIT REPEAT("64") PERF,
           1, "is spent");
    expect(ACCEPT("twice/* 24") PERF, 2,
           "baselines/accepted:2: expected cases, a size and a reason");
}

static void a_squashed_baseline_replays_in_a_full_clone(void **state) {
    (void)state;
    expect("git checkout -qb topic && " REPEAT("2") COMMIT BASELINE "&& " COMMIT REPEAT("3") COMMIT
           "git checkout -q main && git merge -q --squash topic && " COMMIT
           "git branch -qD topic && " REPEAT("40") COMMIT CLONE("", "full") PERF,
           1, "warning (stand-in)");
    expect("cd ../full && " ONCE
           "| grep -c \"^before.*commit $(git rev-parse --short=10 HEAD~), which\"",
           0, "1");
    expect("cd ../full && echo '# edited' >>baselines/quick.log && " ONCE, 2,
           "no commit here holds this log");
    expect(CLONE("--depth 1", "shallow") ONCE, 2, "git fetch --unshallow");
    expect("cd ../shallow && git fetch -q --unshallow && " ONCE, 0, "warning (stand-in)");
}

static void two_recordings_conflict_in_one_place_and_that_is_refused(void **state) {
    (void)state;
    expect("git checkout -qb other && echo >>kernels/twice/twice.c && " COMMIT BASELINE "&& " COMMIT
           "git checkout -q main && echo >>include/abba.h && " COMMIT BASELINE "&& " COMMIT
           "! git merge other && sed '/^# case/q' baselines/quick.log | grep -c '^<<<<<<<'",
           0, "\n1\n");
    expect(ONCE, 2, "unresolved merge conflict");
    expect(ONCE "--no-replay", 2, "unresolved merge conflict");
    expect("sed -i '/^[<>]\\{7\\}/d' baselines/quick.log && $ABBA show baselines/quick.log", 2,
           "unresolved merge conflict");
    expect("sed -i '/^=======/d' baselines/quick.log && $ABBA show baselines/quick.log | "
           "grep ^warning",
           0, "kernels-tree");
}

static void only_the_rows_of_a_case_that_moved_are_rewritten(void **state) {
    (void)state;
#define ROWS_STAY "! git diff baselines | grep -q '^+Bench'"
    /* Load can put a run's times too far from the stored ones, so it has several tries. */
    expect("for try in $(seq 20); do echo >>kernels/twice/twice.c && " COMMIT BASELINE
           ">/dev/null && " ROWS_STAY " && echo kept && break; done",
           0, "kept");
    expect("git checkout -q . && " BASELINE "--fresh && " ROWS_STAY, 1, "wrote");
    expect("git checkout -q . && " REPEAT("100") COMMIT BASELINE "&& " ROWS_STAY, 1, "wrote");
}

static void a_log_of_uncommitted_code_says_so(void **state) {
    (void)state;
    expect(REPEAT("2") "$ABBA run quick --rounds 1 -o ../a.log", 0, "timed uncommitted changes");
    expect("git checkout -q . && " ONCE "--before ../a.log | grep ^before", 0,
           "with uncommitted changes");
}

static void a_case_that_a_revision_had_is_removed(void **state) {
    (void)state;
    expect("echo twice n=7,2000 >suites/quick && " COMMIT "echo twice n=2000 >suites/quick && " ONCE
           "--before HEAD | grep n=7",
           0, "removed");
    expect("cd kernels && " ONCE "--before HEAD --filter '*7' --filter '*00'", 0, "1 removed");
    expect(ONCE "--before HEAD --filter '*00' | grep -c removed", 1, "0");
    expect(ONCE "--before HEAD --after HEAD | grep -c removed", 1, "0");
}

static void code_that_no_case_ran_is_named(void **state) {
    (void)state;
    expect(ADD_BLUR ONCE, 0, "the code of blur changed, but quick has no case of it");
    expect(COMMIT "echo >>kernels/twice/twice.c && " ONCE
                  "--before HEAD | grep -c 'uncovered.*blur'",
           1, "0");
    expect("git checkout -q . && echo >>kernels/shared/help.h && " ONCE "--before HEAD", 0,
           "the code of blur changed");
    expect("git checkout -q . && printf '#include <abba.h>\\nstatic void run(abba_call *c) { "
           "(void)c; }\\n"
           "ABBA_VERSION(.op = \"twice\", .name = \"fast\", .run = run);' >kernels/twice/fast.c "
           "&& " ONCE,
           0, "twice has a new version, fast, that did not run: v1 sorts after it");
}

static void a_filter_may_take_only_new_cases(void **state) {
    (void)state;
    expect(ADD_BLUR "echo blur n=100 >>suites/quick && " ONCE
                    "--filter 'blur*' --strict --out ../new "
                    "&& $ABBA compare ../new/samples.log --format markdown",
           0, "1 new case, checked and timed");
    expect(ONCE "--filter 'blur*' --no-replay", 0, "1 added");
    expect("sed -i '/y\\[i\\] =/s|/ 3|/ 4|' kernels/blur/blur.c && " ONCE "--filter 'blur*'", 3,
           "y[0]");
}

static void a_link_into_the_working_tree_gives_the_revision_its_own_code(void **state) {
    (void)state;
    expect("git mv kernels/twice/twice.c kernels/twice/code.h && "
           "ln -s \"$PWD/kernels/twice/code.h\" kernels/twice/twice.c && " COMMIT
           "sed -i 's/= 2 \\* x/= 3 * x/' kernels/twice/code.h && " ONCE "--before '' --after HEAD",
           3, "before: y[0]");
    expect("git checkout -q . && git mv kernels/twice/code.h . && "
           "ln -sf \"$PWD/code.h\" kernels/twice/twice.c && " COMMIT ONCE "--before HEAD",
           2, "kernels/twice/twice.c is a link to what lies outside");
}

static void another_users_repository_gets_gits_own_advice(void **state) {
    (void)state;
    const char *const commands[] = {ONCE "--before HEAD", ONCE, BASELINE,
                                    "$ABBA history quick HEAD~..HEAD"};
    expect(CLONE("", "theirs") "echo >>kernels/twice/twice.c && echo cloned", 0, "cloned");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Run) run =
            in_project("cd ../theirs && GIT_TEST_ASSUME_DIFFERENT_OWNER=1 %s", commands[i]);
        assert_status(run, 2);
        assert_contains(run.err, "safe.directory");
        assert_lacks(run.err, "unshallow");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_format_says_what_was_compared, restore),
        cmocka_unit_test_teardown(an_accepted_slowdown_passes_once, restore),
        cmocka_unit_test_teardown(a_line_added_after_the_baseline_is_spent_too, restore),
        cmocka_unit_test_teardown(a_squashed_baseline_replays_in_a_full_clone, restore),
        cmocka_unit_test_teardown(two_recordings_conflict_in_one_place_and_that_is_refused,
                                  restore),
        cmocka_unit_test_teardown(only_the_rows_of_a_case_that_moved_are_rewritten, restore),
        cmocka_unit_test_teardown(a_log_of_uncommitted_code_says_so, restore),
        cmocka_unit_test_teardown(a_case_that_a_revision_had_is_removed, restore),
        cmocka_unit_test_teardown(code_that_no_case_ran_is_named, restore),
        cmocka_unit_test_teardown(a_filter_may_take_only_new_cases, restore),
        cmocka_unit_test_teardown(a_link_into_the_working_tree_gives_the_revision_its_own_code,
                                  restore),
        cmocka_unit_test_teardown(another_users_repository_gets_gits_own_advice, restore),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
