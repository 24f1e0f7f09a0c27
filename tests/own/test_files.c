/* One-file kernels, and the libraries that they link. */
#include "support/project.h"

#define PERF "$ABBA perf blur.suite --threads 1 --filter '*=1000' --rounds 1 --format json "
#define NO_MODEL "sed -i 's/.model = model, //' "

#define LINKED(side, flags) \
    "cc -shared -fPIC -I\"$INCLUDE\" linked.c -o " side "/k.so -L" side " " flags " && "
#define BOTH_LINKED(flags) LINKED("a", flags) LINKED("b", flags) PERF
#define ORIGIN " '-Wl,-rpath,$ORIGIN'"
#define DIVISOR(side, value, flags)                                                                \
    "echo 'float divisor(void) { return " value "; }' | cc -xc - -shared -fPIC " flags " -o " side \
    "/libd.so && "

static int setup(void **state) {
    (void)state;
    g_autofree char *include = g_canonicalize_filename("include", NULL);
    g_setenv("INCLUDE", include, TRUE);
    scratch_file("project/kernels/build.mk", ""); /* for a lock of its own */
    expect("$ABBA init blur && mkdir a b && "
           "sed 's|]) / 3;|]) / divisor();|; 2a float divisor(void);' blur.c | "
           "sed '/expected\\[i]/s/divisor()/3/' >linked.c",
           0, "--before old.c --after blur.c");
    return 0;
}

static void the_example_is_short_and_right_in_c_and_cpp(void **state) {
    (void)state;
    expect("test $(wc -l <blur.c) -lt 40 && $ABBA check --side blur.c", 0, "1 passed");
    expect("cp blur.c blur.cpp && " PERF "--before blur.c --after blur.cpp", 0, "blur/n=1000");
    expect("$ABBA check blur --side blur.c", 0, "2 passed");
}

static void init_overwrites_nothing(void **state) {
    (void)state;
    expect("echo mine >other.suite; $ABBA init other", 2, "other.suite exists already");
    expect("test ! -e other.c && cat other.suite", 0, "mine");
    expect("$ABBA init 'a\"b'", 2, "lower-case letters");
}

static void a_wrong_side_is_named(void **state) {
    (void)state;
    expect("sed s/blur/sharp/ blur.c >sharp.c && " PERF "--before sharp.c --after blur.c", 2,
           "the before side has none of the cases of blur.suite");
    expect(PERF "--before blur.c --after sharp.c", 2, "the after side has none of the cases");
    expect("grep -v ABBA_MODULE blur.c >bare.c && " PERF "--before blur.c --after bare.c", 2,
           "bare.c.so is not a module");
}

static void without_a_model_the_sides_must_agree(void **state) {
    (void)state;
    expect("cp blur.c old.c && " NO_MODEL "old.c && cp old.c new.c && " PERF
           "--before old.c --after new.c",
           0, "inconclusive");
    expect("sed -i 's|]) / 3;|]) / 4;|' new.c && " PERF "--before old.c --after new.c", 3, "y[0]");
}

/* Side b's library is wrong. Sharing either copy would fail both sides, or neither. */
static void expect_only_b_wrong(const char *build) {
    const char *const orders[][2] = {{"--before a/k.so --after b/k.so", "failed: after: y[0]"},
                                     {"--before b/k.so --after a/k.so", "failed: before: y[0]"}};
    for (int seed = 1; seed <= 6; seed++) {
        g_auto(Run) run =
            in_project("%s %s --seed %d", seed == 1 ? build : PERF, orders[seed % 2][0], seed);
        assert_contains(verdict_of(&run, "blur/n=1000"), orders[seed % 2][1]);
    }
}

static void libraries_of_one_name_are_kept_apart(void **state) {
    (void)state;
    expect_only_b_wrong(DIVISOR("a", "3", "") DIVISOR("b", "4", "") BOTH_LINKED("-ld" ORIGIN));
}

static void so_are_those_with_a_soname_and_symbol_versions(void **state) {
    (void)state;
#define NAMED "-Wl,-soname,libd.so,--default-symver"
    expect_only_b_wrong(DIVISOR("a", "3", NAMED) DIVISOR("b", "4", NAMED)
                            BOTH_LINKED("-ld" ORIGIN));
}

static void so_are_those_behind_a_library_that_both_share(void **state) {
    (void)state;
#define INHERITED " -Wl,--disable-new-dtags,--allow-shlib-undefined,-rpath,$PWD" ORIGIN
    expect_only_b_wrong(DIVISOR("a", "3", "-Ddivisor=inner") DIVISOR("b", "4", "-Ddivisor=inner") //
                        "echo 'float inner(void); float divisor(void) { return inner(); }' | "
                        "cc -xc - -shared -fPIC -o libmiddle.so -La -ld && " //
                        BOTH_LINKED("-L. -lmiddle" INHERITED));
}

static void so_are_the_statics_of_inline_functions(void **state) {
    (void)state;
#define INLINE(side, value)                                                              \
    "echo 'inline float &d() { static float v = " value "; return v; } "                 \
    "extern \"C\" float divisor() { return d(); }' | c++ -xc++ - -shared -fPIC -o " side \
    "/libd.so && "
    expect_only_b_wrong(INLINE("a", "3") INLINE("b", "4") BOTH_LINKED("-ld" ORIGIN));
}

static void a_library_that_the_worker_has_is_refused(void **state) {
    (void)state;
    expect("cp $(cc -print-file-name=libm.so.6) b && " DIVISOR("a", "3", "") DIVISOR("b", "3", "")
               BOTH_LINKED("-Wl,--no-as-needed -ld -lm" ORIGIN) "--before a/k.so --after b/k.so",
           3, "two builds of libm.so.6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_is_short_and_right_in_c_and_cpp),
        cmocka_unit_test(init_overwrites_nothing),
        cmocka_unit_test(a_wrong_side_is_named),
        cmocka_unit_test(without_a_model_the_sides_must_agree),
        cmocka_unit_test(libraries_of_one_name_are_kept_apart),
        cmocka_unit_test(so_are_those_with_a_soname_and_symbol_versions),
        cmocka_unit_test(so_are_those_behind_a_library_that_both_share),
        cmocka_unit_test(so_are_the_statics_of_inline_functions),
        cmocka_unit_test(a_library_that_the_worker_has_is_refused),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
