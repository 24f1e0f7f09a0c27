/* A user's own repository, with an abba.conf. */
#include "source/conf.h"
#include "support/project.h"

#define PERF "$ABBA perf blur --threads 1 --filter '*=1000' --rounds 1 "
#define BREAK "sed -i 's/return 3/return 4/' lib/d.c; "
#define FINGERPRINT "find . -type f | sort | xargs cksum"

/* The module links a library of the project's, with no rpath to find it by. */
static int setup(void **state) {
    (void)state;
    g_setenv("GIT_CONFIG_GLOBAL",
             scratch_file("gitconfig", "[user]\nname = t\nemail = t@example.com\n"
                                       "[protocol \"file\"]\nallow = always\n"),
             TRUE);
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    scratch_file("project/lib/d.c", "float divisor(void) { return 3; }\n");
    scratch_file("project/Makefile", "blur.so: blur.c lib/libd.so\n"
                                     "\tcc -O2 $(FLAGS) -shared -fPIC $< -Llib -ld -o $@\n"
                                     "lib/libd.so: lib/d.o\n\tcc -shared $< -o $@\n");
    expect("$ABBA init blur && sed -i '/y\\[i] =/s|/ 3|/ divisor()|; 2a float divisor(void);' "
           "blur.c && git init -qb main && git add -A && git commit -qm 'before abba' && "
           "git tag first && printf 'build = make FLAGS=\"$FLAGS\"\\nmodule = blur.so\\n' "
           ">abba.conf && git add -A && git commit -qm conf && "
           "$ABBA run blur --baseline --threads 1 --rounds 2 && git add -A && "
           "git commit -qm baseline && git tag start",
           0, "wrote baselines/blur.log");
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect("git reset -q --hard start && git clean -qffdx && echo restored", 0, "restored");
    return 0;
}

static void each_side_runs_its_own_code_and_nothing_is_touched(void **state) {
    (void)state;
    g_auto(Run) before = in_project("echo 1 >>Makefile; git stash -q; echo >>blur.c; git add -u; "
                                    "echo new >notes; " BREAK FINGERPRINT);
    expect(PERF "--before main", 3, "after: y[0]");
    expect(PERF, 3, "after: y[0]");
    expect(PERF "--before '' --after first", 3, "before: y[0]");
    g_auto(Run) after = in_project(FINGERPRINT);
    assert_contains(before.out, " ./notes\n");
    assert_string_equal(after.out, before.out);
}

static void stale_products_are_not_timed(void **state) {
    (void)state;
    expect("cc -c lib/d.c -o lib/d.o; cc -shared lib/d.o -o lib/libd.so; " BREAK
           "LD_LIBRARY_PATH=$PWD/lib " PERF,
           3, "after: y[0]");
}

static void new_sources_are_built_whatever_their_names(void **state) {
    (void)state;
    expect("echo 'float divisor(void) { return 4; }' >lib/report.h && "
           "echo '#include \"report.h\"' >lib/d.c && " PERF,
           3, "after: y[0]");
    expect("echo '#include \"made [1].log\"' >lib/d.c && mv lib/report.h 'lib/made [1].log' && "
           "echo 'made*' >.gitignore && touch gone && git add -f lib gone && rm gone && " PERF,
           3, "after: y[0]");
}

static void shards_of_other_code_are_not_merged(void **state) {
    (void)state;
#define SHARD(index, out)                                                                 \
    "$ABBA perf blur --before HEAD --threads 1 --rounds 1 --shard " index "/2 --out " out \
    " >/dev/null; "
    expect(SHARD("1", "s1") SHARD("2", "s2") "$ABBA merge s1 s2", 0, "inconclusive");
    expect("echo '/* edited */' >>lib/d.c; " SHARD("2", "edited") "$ABBA merge s1 edited", 2,
           "the after side (working tree) has another code");
    expect("git commit -qam edited; " SHARD("2", "moved") "$ABBA merge s1 moved", 2,
           "the before side (HEAD) has another code");
    expect("sed -i 's/^code: .*/code: HEAD/' s?/samples.log; $ABBA merge s1 s2", 0,
           "warning (code)");
}

static void a_missing_side_says_where_to_get_it(void **state) {
    (void)state;
    expect("rm -r baselines; " PERF, 2, "record one with `abba run SUITE --baseline`");
    expect("git clone -q . ../full && cd ../full && git checkout -q --detach && "
           "git branch -qD main && " PERF "--before main",
           2, "'origin/main' is a revision");
    expect("git clone -q --depth 1 \"file://$PWD\" ../brief && cd ../brief && " PERF
           "--before HEAD~1",
           2, "this clone is shallow");
    expect("cd ../brief && rm -rf .git && " PERF "--before HEAD", 2, "this is no git repository");
    expect("cd ../brief && git init -q && " PERF "--before HEAD", 2, "nothing is committed yet");
}

static void a_baseline_needs_committed_sources(void **state) {
    (void)state;
    expect(BREAK "$ABBA run blur --baseline", 2, "lib/d.c");
    expect("git checkout -q .; echo 'sources = lib, blur.c' >>abba.conf; git commit -qam sources; "
           "echo x >notes; $ABBA run blur --baseline --threads 1 --rounds 1",
           0, "wrote baselines/blur.log");
    expect("sed -i s/lib,/lip,/ abba.conf; " PERF, 2, "the source 'lip' is no file");
    expect("sed -i 's/lip,/*.c,/' abba.conf; " PERF, 2, "patterns are not expanded");
}

static void a_baseline_replays_after_a_squash_and_not_without_history(void **state) {
    (void)state;
    expect("git clone -q --depth 1 \"file://$PWD\" ../squashed && cd ../squashed && " BREAK
           "git commit -qam wrong && cd lib && " PERF,
           3, "after: y[0]");
    expect(BREAK "git commit -qam wrong && git clone -q --depth 1 \"file://$PWD\" ../shallow && "
                 "cd ../shallow && " PERF,
           2, "git fetch --unshallow");
}

static void a_project_may_lie_in_a_subdirectory_and_use_submodules(void **state) {
    (void)state;
    expect("git init -q ../inner && cp lib/d.c ../inner && git -C ../inner add d.c && "
           "git -C ../inner commit -qm d && git rm -qr lib && git submodule -q add ../inner lib && "
           "mkdir bench && git mv abba.conf blur.suite bench && cd bench && "
           "printf 'build = make -C ..\\nmodule = ../blur.so\\n' >abba.conf && "
           "git commit -qam moved && " PERF "--before HEAD",
           0, "Paired");
    expect(BREAK "cd bench && " PERF "--before HEAD", 2, "inside submodule lib");
    expect("git -C lib commit -qam wrong && cd bench && " PERF "--before HEAD", 3, "after: y[0]");
}

static void variables_reach_one_side_or_are_refused(void **state) {
    (void)state;
    expect(PERF "--after-var FLAGS=-Ddivisor=rand", 3, "after: y[0]");
    expect(PERF "--after-var FLAG=-O3", 2, "FLAG=-O3 changed nothing");
}

static void faults_of_the_build_are_named(void **state) {
    (void)state;
    expect("echo oops >>blur.c; " PERF, 2, "oops");
    expect("git checkout -q .; sed -i s/blur.so/other.so/ abba.conf; " PERF, 2,
           "did not make other.so");
    expect("sed -i 's|other.so|../blur.so|' abba.conf; " PERF, 2, "outside the repository");
    expect("printf 'build = make -C %s\\nmodule = blur.so' \"$PWD\" >abba.conf; " PERF, 2,
           "use relative paths");
}

static void the_example_project_works(void **state) {
    (void)state;
    expect("mkdir ../fresh && cd ../fresh && $ABBA init blur.cc --project && git init -q && "
           "git add -A && git commit -qm first && " PERF "--before HEAD --after-var CFLAGS=-O3",
           0, "Paired");
}

static char *read_recipe(const char *text) {
    g_autofree char *directory = g_path_get_dirname(scratch_file("conf/" CONF_FILE, text));
    g_autoptr(GError) error = NULL;
    g_autoptr(Conf) conf = conf_read(directory, &error);
    if (!conf)
        return g_strdup(error->message);
    g_autofree char *modules = g_strjoinv("|", conf->modules);
    return g_strconcat(conf->build, " -> ", modules, NULL);
}

static void the_file_reads_as_people_type_it(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"build = make A=b:c\nmodule = k.so", "make A=b:c -> k.so"},
        {"\xef\xbb\xbf[abba]\r\n\r\n# c\r\n  BUILD:make\r\nModule=\tk.so # it\r\n", "make -> k.so"},
        {"build = make \\\n all\rmodules = 'a, b.so',c.so", "make  all -> a, b.so|c.so"},
        {"build =\xc2\xa0make\nmodule\xc2\xa0= k.so\xc2\xa0l.so", "make -> k.so|l.so"},
        {"  # c \\\nbuild := make \\ \n all\nmodule = k.so ; it's, so", "make  all -> k.so"},
        {"build = 'a b' 'c'\nmodule = [\"k ;].so\", l[1].so] # it", "'a b' 'c' -> k ;].so|l[1].so"},
        {"build = a; b\nmodule = k.so;", "a; b -> k.so"},
        {"build = \"make all\"", "abba.conf:1: drop the quotes around the command: a shell would "
                                 "take it all for a program's name"},
        {"module = 'k.so", "abba.conf:1: expected paths, with any quotes closed, not ''k.so'"},
        {"module = ''", "abba.conf:1: a path is empty"},
        {"build = a\nbuild = b", "abba.conf:2: `build` is given twice"},
        {"biuld = a", "abba.conf:1: unknown key 'biuld'; known: build, module, run, time, python, "
                      "sources, overlay"},
        {"build make", "abba.conf:1: expected `key = value`, not 'build make'"},
        {"build =\n", "abba.conf:1: `build` has no value"},
        {"build = make",
         "abba.conf needs a line `module = PATH`, or one for `run`, `time` or `python`"},
        {"module = /k.so",
         "abba.conf:1: /k.so must be relative, since each side is built in its own copy"},
        {"build = \xff", "abba.conf is not UTF-8 text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *reading = read_recipe(cases[i][0]);
        assert_string_equal(reading, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(each_side_runs_its_own_code_and_nothing_is_touched, restore),
        cmocka_unit_test_teardown(stale_products_are_not_timed, restore),
        cmocka_unit_test_teardown(new_sources_are_built_whatever_their_names, restore),
        cmocka_unit_test_teardown(shards_of_other_code_are_not_merged, restore),
        cmocka_unit_test_teardown(a_missing_side_says_where_to_get_it, restore),
        cmocka_unit_test_teardown(a_baseline_needs_committed_sources, restore),
        cmocka_unit_test_teardown(a_baseline_replays_after_a_squash_and_not_without_history,
                                  restore),
        cmocka_unit_test_teardown(variables_reach_one_side_or_are_refused, restore),
        cmocka_unit_test_teardown(faults_of_the_build_are_named, restore),
        cmocka_unit_test_teardown(a_project_may_lie_in_a_subdirectory_and_use_submodules, restore),
        cmocka_unit_test(the_example_project_works),
        cmocka_unit_test(the_file_reads_as_people_type_it),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
