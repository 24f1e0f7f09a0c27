/* An abba.conf project whose build reaches beyond its copy of the repository. */
#include "support/project.h"

#define PERF "$ABBA perf blur --threads 1 --filter '*=1000' --rounds 1 "
#define COMMIT "git add -A && git commit -qm x && "
/* Each build leaves a line in ../builds. */
#define CONF(words)                                                                      \
    "printf 'build = echo >>%s/builds; cc -shared -fPIC %s -o k.so\\nmodule = k.so\\n' " \
    "\"$UP\" \"" words "\" >abba.conf && "
#define DIVISOR(value, file) "echo 'float divisor(void) { return " value "; }' >" file " && "
#define AS_OLD(file) "touch -d 2001-01-01 " file " && "

static int setup(void **state) {
    (void)state;
    use_own_git_config();
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    g_autofree char *up = g_path_get_dirname(scratch_file("builds", ""));
    g_setenv("UP", up, TRUE);
    scratch_file("project/lib/d.c", "float divisor(void) { return 3; }\n");
    expect("$ABBA init blur && sed -i '/y\\[i] =/s|/ 3|/ divisor()|; 2a float divisor(void);' "
           "blur.c && git init -qb main && " COMMIT "git tag start && echo made",
           0, "made");
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect("git reset -q --hard start && git clean -qffdx && : >../builds && echo restored", 0,
           "restored");
    return 0;
}

static void a_header_is_followed_and_an_unchanged_build_is_reused(void **state) {
    (void)state;
    expect(DIVISOR("3", "../k.h") AS_OLD(
               "../k.h") "echo \"#include \\\"$UP/k.h\\\"\" >lib/d.c && " CONF("blur.c lib/d.c")
               COMMIT PERF "--before HEAD",
           0, "warning (outside): before: its build read code that git does not hold");
    expect(PERF "--before HEAD >/dev/null && echo $(wc -l <../builds) builds", 0, "1 builds");
    expect(DIVISOR("4", "../k.h") AS_OLD("../k.h") PERF "--before HEAD", 3, "y[0]");
}

static void a_static_library_is_followed(void **state) {
    (void)state;
#define ARCHIVE(value) \
    DIVISOR(value, "../d.c") "(cd .. && cc -fPIC -c d.c && ar rcs libd.a d.o) && "
    expect(ARCHIVE("3") CONF("blur.c -L$UP -ld") COMMIT PERF "--before HEAD", 0, "libd.a");
    expect(ARCHIVE("4") PERF "--before HEAD", 3, "y[0]");
}

static void a_header_that_hides_another_is_seen(void **state) {
    (void)state;
    expect("mkdir ../early && mv lib/d.c lib/d.h && echo '#include <d.h>' >lib/d.c && " CONF(
               "-I$UP/early -Ilib blur.c lib/d.c") COMMIT PERF "--before HEAD | grep -c outside",
           1, "0");
    expect(DIVISOR("4", "../early/d.h") PERF "--before HEAD", 3, "y[0]");
}

static void a_revision_with_none_of_its_own_code_is_refused(void **state) {
    (void)state;
    expect("cat blur.c lib/d.c >../all.c && " CONF("$UP/all.c") COMMIT PERF "--before HEAD", 2,
           "read no code from the repository");
    expect("echo \"#include \\\"$PWD/lib/d.c\\\"\" >>blur.c && " CONF("blur.c") COMMIT PERF
           "--before HEAD",
           2, "lib/d.c from the working tree");
}

static void a_link_into_the_working_tree_is_followed_in_the_copy(void **state) {
    (void)state;
    expect("ln -s project ../alias && ln -s \"$UP/alias/lib\" there && ln -s ../project/blur.c "
           "round.c && " CONF("round.c there/d.c") COMMIT DIVISOR("4", "lib/d.c") PERF
           "--before '' --after HEAD --format json | grep reason",
           0, "\"reason\": \"before: y[0]");
}

static void a_sparse_checkout_has_deleted_nothing(void **state) {
    (void)state;
    expect("mkdir docs && echo text >'docs/a \"b\"' && " CONF(
               "blur.c lib/d.c") "echo 'sources = blur.c lib docs' >>abba.conf && " COMMIT
                                 "git clone -q . ../sparse && cd ../sparse && git sparse-checkout "
                                 "set baselines && "
                                 "$ABBA run blur --baseline --threads 1 --rounds 1 && " PERF,
           0, "no uncommitted changes");
    expect("cd ../sparse && rm blur.c && $ABBA run blur --baseline", 2, "replayed:\nD\tblur.c\n");
}

static void a_killed_git_leaves_no_lock_that_stops_the_next_run(void **state) {
    (void)state;
    expect(CONF("blur.c lib/d.c") COMMIT PERF
           "--before HEAD && for store in ../cache/abba/*/trees.git; "
           "do touch $store/index.lock $store/config.lock $store/HEAD.lock || exit; done && " PERF
           "--before HEAD",
           0, "Paired");
}

static void a_module_that_hangs_while_loading_times_out(void **state) {
    (void)state;
    expect(
        "echo 'int pause(void); __attribute__((constructor)) void h(void) { for (;;) pause(); }' "
        ">>lib/d.c && " CONF("blur.c lib/d.c") COMMIT PERF "--before HEAD --timeout 0.2",
        2, "while loading");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_header_is_followed_and_an_unchanged_build_is_reused, restore),
        cmocka_unit_test_teardown(a_static_library_is_followed, restore),
        cmocka_unit_test_teardown(a_header_that_hides_another_is_seen, restore),
        cmocka_unit_test_teardown(a_revision_with_none_of_its_own_code_is_refused, restore),
        cmocka_unit_test_teardown(a_link_into_the_working_tree_is_followed_in_the_copy, restore),
        cmocka_unit_test_teardown(a_sparse_checkout_has_deleted_nothing, restore),
        cmocka_unit_test_teardown(a_killed_git_leaves_no_lock_that_stops_the_next_run, restore),
        cmocka_unit_test_teardown(a_module_that_hangs_while_loading_times_out, restore),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
