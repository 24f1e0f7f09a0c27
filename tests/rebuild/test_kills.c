/* Kills runs at seeded moments of their builds. The next run must still have each side's own code:
 * the kernel is right and wrong by turns, so a stale or a broken build gives another verdict.
 * KILL_SEED and KILL_TURNS vary it. */
#include "support/project.h"
#include "system/terminal.h"

#define PERF "$ABBA perf blur.suite --threads 1 --rounds 1 --format json "
#define START "rm -rf * .git ../cache && $ABBA init blur --project && echo blur n=9 >blur.suite && "
#define COMMIT "git init -q && git add -A && git commit -qm first"

static guint32 setting(const char *name, guint32 otherwise) {
    return g_getenv(name) ? (guint32)g_ascii_strtoull(g_getenv(name), NULL, 10) : otherwise;
}

/* Each edit is new to every cache, and has an old date. */
static void kill_builds(const char *kernel, const char *sides) {
    g_autoptr(GRand) random = g_rand_new_with_seed(setting("KILL_SEED", 1));
    double start = seconds_now();
    g_auto(Run) whole = in_project(PERF "%s", sides);
    assert_status(whole, 0);
    double seconds = seconds_now() - start;
    for (guint32 turn = 0; turn < setting("KILL_TURNS", 3); turn++) {
        bool wrong = turn % 2 == 0, from_nothing = g_rand_boolean(random);
        double delay = g_rand_double_range(random, 0.01, from_nothing ? 1 : 0.6) * seconds;
        g_auto(Run) run = in_project(
            "sed -i '/y\\[i\\] =/s|) / .*|) / %u; /* %u */|' %s && touch -d 2001-01-01 %s && %s"
            "timeout -s KILL %.3f " PERF "%s >/dev/null; " PERF "%s",
            wrong ? 4 + turn : 3, turn, kernel, kernel,
            from_nothing ? "rm -rf build ../cache; " : "", delay, sides, sides);
        assert_status(run, wrong ? 3 : 0);
        assert_contains(verdict_of(&run, "blur/n=9"),
                        wrong ? "failed: after: y[0]" : "inconclusive");
    }
}

static void in_a_checkout(void **state) {
    (void)state;
    g_autofree char *here = g_get_current_dir();
    g_auto(Run) run = in_project(
        START
        "rm abba.conf && mkdir -p kernels/blur && grep -v ABBA_MODULE blur.c >kernels/blur/v1.c "
        "&& (p=$PWD && cd '%s' && cp -r --parents include kernels/build.mk kernels/support "
        "\"$p\") && " COMMIT,
        here);
    assert_status(run, 0);
    kill_builds("kernels/blur/v1.c", "--before HEAD");
}

static void of_single_files(void **state) {
    (void)state;
    g_free(output_of(START "rm abba.conf && cp blur.c old.c", 0));
    kill_builds("blur.c", "--before old.c --after blur.c");
}

static void by_an_abba_conf(void **state) {
    (void)state;
    g_free(output_of(START COMMIT, 0));
    kill_builds("blur.c", "--before HEAD");
}

int main(void) {
    use_own_git_config();
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    scratch_file("project/empty", "");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_checkout),
        cmocka_unit_test(of_single_files),
        cmocka_unit_test(by_an_abba_conf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
