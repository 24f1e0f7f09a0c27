/* `history` and `bisect` on generated repositories. The planted changes are tenfold, and the margin
 * is far above any noise. */
#include "support/project.h"

#define FLAGS "--threads 1 --margin 200 "
#define HISTORY "$ABBA history smooth " FLAGS
#define BISECT "$ABBA bisect smooth " FLAGS
#define FINGERPRINT "find . -type f | sort | xargs cksum"
#define COMMIT "git add -A . ':!baselines' && git commit -qm "

static void expect_prose(const char *command, int status, const char *text) {
    g_autofree char *both = output_of(command, status);
    /* Paragraphs are wrapped. */
    assert_contains(g_strdelimit(both, "\n", ' '), text);
}

static int setup(void **state) {
    (void)state;
    use_own_git_config();
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    g_auto(Run) run =
        run_shell("scripts/studies/make-history '%s' 7 2=10000 4=broken 5=wrong 6=100000",
                  scratch_path("project"));
    assert_status(run, 0);
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect_prose("git checkout -qfB main c6 && git clean -qffdx && echo restored", 0, "restored");
    return 0;
}

static void bisect_names_culprits_and_touches_nothing(void **state) {
    (void)state;
    g_auto(Run) before =
        in_project("git bisect start c3 c0 >/dev/null; echo >>smooth.c; git add -u; "
                   "echo junk >>tuning.h; " FINGERPRINT);
    g_auto(Run) run = in_project(BISECT "c0 c6");
    assert_status(run, 1);
    assert_contains(run.out, "1 step, 1 step within a range.");
    assert_contains(run.out, "\"Commit 2\", against");
    assert_contains(run.out, "at one of 3 commits");
    assert_contains(run.out, "undeclared");
    assert_contains(run.out, "but the reference gives");
    assert_true(g_regex_match_simple(
        "To see why: .* explain smooth --before \\w+ --after \\w+ --threads 1 .*--filter smooth/",
        run.out, 0, 0));
    assert_contains(run.err, "bisect.svg");
    g_auto(Run) after = in_project(FINGERPRINT);
    assert_contains(before.out, " ./tuning.h\n");
    assert_string_equal(after.out, before.out);
    expect_prose("git reset -q --hard && git bisect reset", 0, "main");
}

static void the_ends_set_the_status(void **state) {
    (void)state;
    expect_prose(BISECT "c0 c1", 0, "No case is shown to be slower");
    expect_prose(BISECT "c3 c4", 2, "undeclared");
    expect_prose(BISECT "c3 c5", 3, "but the reference gives");
    expect_prose(BISECT "c3 c1", 2, "give the older commit first");
    expect_prose(BISECT "c3 c3", 2, "nothing to compare");
    expect_prose(BISECT "c3 nowhere", 2, "no commit 'nowhere'");
    expect_prose(BISECT "c0 c1 --device cpu,gpu", 2, "one device");
    expect_prose(HISTORY "c0...c1", 2, "two dots");
    expect_prose(HISTORY "c0..c1 --isa sse9", 2, "unknown instruction set");
    expect_prose("$ABBA history smooth", 2, "needs a range");
    expect_prose("echo 'smoth n=64' >smooth.suite; " HISTORY "c0..c1", 2, "smoth");
}

static void history_measures_only_what_is_new(void **state) {
    (void)state;
    expect_prose(HISTORY "c0..c2 >/dev/null; " HISTORY "c2", 1, "Measured 0 pairs");
    expect_prose(HISTORY "c1..c3", 1, "Commit 0");
    expect_prose("git checkout -q c3; echo >notes; " COMMIT "notes; " HISTORY "c1..", 1,
                 "3 commits from");
    expect_prose(HISTORY "c1..HEAD", 1, "Measured 0 pairs");
    expect_prose("for log in baselines/history/*/*.log; do $ABBA compare $log; done | grep slower",
                 0, "smooth/n=1024");
    expect_prose(HISTORY "c0..c1 --fresh", 0, "reused 0");
    expect_prose("echo 'smooth n=512' >>smooth.suite; " HISTORY
                 "c0..c1 --fresh --filter '*=512' && " HISTORY "c0..c1",
                 0, "Measured 0 pairs");
    expect_prose(HISTORY "c0..c1 --cold --rounds 1", 0, "reused 0");
    expect_prose("sed -i '$d' baselines/history/*/*.log; " HISTORY "c0..c1", 0, "that pair again");
    expect_prose(HISTORY "c0..c1 --anchor c1 >/dev/null; " HISTORY "c0..c1", 0, "Commit 1");
}

static void history_skips_bad_commits_and_writes_its_files(void **state) {
    (void)state;
    expect_prose(HISTORY "c3..c6 --out out", 1, "at one of 3 commits");
    expect_prose("test -s out/history.png && test -s out/history.md && grep -o 'range +[0-9]' "
                 "out/history.svg && grep '\"outcome\": \"failed\"' out/history.json",
                 0, "range");
    expect_prose(HISTORY "c3..c5", 3, "does not build");
    expect_prose(HISTORY "c4..c6 --anchor c4", 2, "the anchor does not build");
}

/* The build of the third commit sends the signal. */
static void an_interrupted_history_resumes(void **state) {
    (void)state;
    expect_prose(
        "git checkout -q c1; sed -i 's/^build = /&[ -z \"$STOP\" ] || kill $(cat $STOP); /' "
        "abba.conf; " COMMIT "stop; STOP=$PWD/pid sh -c 'echo $$ >pid; exec " HISTORY "c0..'",
        130, "interrupted");
    expect_prose(HISTORY "c0..", 0, "reused 2");
}

static void a_new_case_is_followed_from_its_first_commit(void **state) {
    (void)state;
    expect_prose("git checkout -q c1; sed -i 's/\"smooth\"/\"mean\"/' smooth.c; " COMMIT "rename; "
                 "sed -i 's/1000/10000/' tuning.h; " COMMIT
                 "heavy; echo 'mean n=1024' >smooth.suite; " HISTORY "c0..",
                 1, "\"heavy\"");
    expect_prose(HISTORY "c0..", 1, "Measured 0 pairs");
    expect_prose(BISECT "c0 HEAD", 1, "\"heavy\"");
}

static void bisect_looks_inside_a_merge(void **state) {
    (void)state;
    expect_prose("git checkout -qB main c0; echo '/**/' >>smooth.c; " COMMIT
                 "trunk; git tag -f trunk; "
                 "git merge -qm joined c3; " HISTORY "c0..main",
                 1, "looks inside a merge");
    expect_prose(BISECT "c0 main | grep ^merge", 0, "\"joined\"");
    expect_prose(BISECT "c0 main | grep ^step", 0, "\"Commit 2\"");
    expect_prose(BISECT "c1 main | grep ^step", 0, "\"Commit 2\"");
    expect_prose(BISECT "trunk c3", 1, "is on another branch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(bisect_names_culprits_and_touches_nothing, restore),
        cmocka_unit_test_setup(the_ends_set_the_status, restore),
        cmocka_unit_test_setup(history_measures_only_what_is_new, restore),
        cmocka_unit_test_setup(history_skips_bad_commits_and_writes_its_files, restore),
        cmocka_unit_test_setup(an_interrupted_history_resumes, restore),
        cmocka_unit_test_setup(a_new_case_is_followed_from_its_first_commit, restore),
        cmocka_unit_test_setup(bisect_looks_inside_a_merge, restore),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
