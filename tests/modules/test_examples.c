/* docs/examples, the short form, and pairs of modules of different interfaces. */
#include "support/project.h"

#define ONCE " --threads 1 --rounds 1 --seed 1 --margin 1000"

/* `mistake` is a sed script, which leaves the example's check alone. */
static const struct {
    const char *file, *mistake, *failure;
} examples[] = {
    {"axpy.c", "s/y\\[i] += a/y[i] = a/", "but the model gives"},
    {"sort.c", "s/shift < 32/shift < 16/", "but the model gives"},
    {"dot_int8.c", "s/+= a\\[i]/+= (a[i] == -128 ? -127 : a[i])/", "sum[0] is"},
    {"matmul_bf16.c", "s/abba_to_bf16(total)/(abba_bf16){abba_bits_(total) >> 16}/",
     "but the reference gives"},
    {"softmax.c", "s|/= total|/= total + 1|", "but the model gives"},
    {"hash.c", "s/return state/return state | 1/", "digest[0] is"},
    {"compress.c", "s/ && text\\[at + run] == text\\[at]//", "verify: it unpacks to other bytes"},
    {"spmv.c", "s/double sum/float sum/", "but the model gives"},
    {"prefix_sum.cc", "s/total += x/total -= x/", "the real part of y[0] is"},
};

static int setup(void **state) {
    (void)state;
    g_autofree char *root = g_get_current_dir();
    g_setenv("ROOT", root, TRUE);
    scratch_file("project/kernels/build.mk", ""); /* for a lock of its own */
    expect("cp \"$ROOT\"/docs/examples/* . && ls *.suite | wc -l", 0, "9");
    return 0;
}

static void each_example_is_right_and_can_be_timed(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_auto(Run) run = in_project("f=%s; $ABBA check --side $f --seed 1 && "
                                     "$ABBA perf ${f%%.*}.suite --before $f --after $f" ONCE,
                                     examples[i].file);
        assert_status(run, 0);
        assert_contains(run.out, "0 failed, 0 skipped");
        assert_lacks(run.out, "unchecked");
    }
}

static void a_wrong_variant_of_each_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_auto(Run) run = in_project("f=%s; sed '%s' $f >wrong-$f && "
                                     "$ABBA check --side wrong-$f --seed 1",
                                     examples[i].file, examples[i].mistake);
        assert_status(run, 3);
        assert_contains(run.out, examples[i].failure);
    }
    expect("sed 's/expf(x.i. - top)/expf(x[i])/' softmax.c >wrong-top.c && "
           "$ABBA check --side wrong-top.c --seed 1 --values none",
           0, "1 passed");
    expect("$ABBA check --side wrong-top.c --seed 1", 3, "but the model gives");
}

static void they_compile_without_a_warning(void **state) {
    (void)state;
#define STRICTLY " -Wall -Wextra -Wshadow -Werror -fopenmp -fsyntax-only -I\"$ROOT\"/include "
    expect("cc -std=c11" STRICTLY "$(ls *.c | grep -v wrong) && "
           "c++ -std=c++17" STRICTLY "prefix_sum.cc axpy.c && echo clean",
           0, "clean");
}

static void write_scale(void) {
    scratch_file("project/scale.h", "#include <stddef.h>\n"
                                    "void scale(float *y, const float *x, size_t n);\n");
    scratch_file("project/library/scale.c", "#include \"../scale.h\"\n"
                                            "void scale(float *y, const float *x, size_t n) {\n"
                                            "    while (n--) y[n] = FACTOR * x[n];\n"
                                            "}\n");
    scratch_file("project/scale.suite", "scale n=100\n");
    expect("grep -A5 -m1 '^#include <abba.h>' \"$ROOT\"/docs/modules.md | "
           "sed s/scale.c/scale.h/ >short.c && for f in 2 3; do "
           "cc -DFACTOR=$f -c -fPIC library/scale.c -o times$f.o && ar rcs libtimes$f.a times$f.o; "
           "done && tail -1 short.c",
           0, "ABBA_MODULE");
}

static void the_manuals_six_lines_wrap_a_library(void **state) {
    (void)state;
    write_scale();
#define LIBRARIES(after)                                                                 \
    "$ABBA perf scale.suite --before short.c --after short.c --before-var LDLIBS=\"$PWD" \
    "/libtimes2.a\" --after-var LDLIBS=\"$PWD/libtimes" after ".a\"" ONCE
    expect(LIBRARIES("2"), 0, "scale/n=100");
    expect(LIBRARIES("3"), 3, "but the other side gives");
}

static void either_interface_pairs_with_the_other(void **state) {
    (void)state;
    write_scale();
    expect(
        "mkdir released && cp \"$ROOT\"/tests/release-0.1.0/*/abba.h.frozen released/abba.h && "
        "module() { cc -O1 -shared -fPIC -fvisibility=hidden \"$2\" times$3.o -I\"$4\" -o $1$3.so; "
        "}; for f in 2 3; do old=$ROOT/tests/modules/fixtures/interface1.c; "
        "module built \"$old\" $f released && module source \"$old\" $f \"$ROOT\"/include && "
        "module short short.c $f \"$ROOT\"/include || exit; done; echo done",
        0, "done");
    const char *const pairs[][2] = {
        {"built", "short"}, {"short", "built"}, {"source", "short"}, {"short", "source"}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
        g_auto(Run) run = in_project("$ABBA perf scale.suite --before %s2.so --after %s%d.so" ONCE,
                                     pairs[i / 2][0], pairs[i / 2][1], i % 2 ? 3 : 2);
        assert_status(run, i % 2 ? 3 : 0);
        assert_contains(run.out, i % 2 ? "after: y[0] is" : "scale/n=100");
    }
}

static void a_size_may_be_any_expression(void **state) {
    (void)state;
    scratch_file("project/bound.c",
                 "#include <abba.h>\n#include <string.h>\n"
                 "static int bound(int n) { return n < 16 ? 16 : n; }\n"
                 "ABBA_KERNEL(pad, (ABBA_IN(char, x, n), ABBA_OUT(char, y, bound(n) << 1),\n"
                 "                  ABBA_SIZE(n))) { memset(y, *x, 2 * bound(n) + MORE); }\n"
                 "ABBA_MODULE();\n");
    expect("$ABBA check --side bound.c --var CFLAGS=-DMORE=0", 0, "bounds only\n");
    expect("$ABBA check --side bound.c --var CFLAGS=-DMORE=1", 3, "past the end of buffer 'y'");
}

static void a_bool_is_0_or_1(void **state) {
    (void)state;
    scratch_file("project/mask.h",
                 "#include <abba.h>\n#include <stdbool.h>\n"
                 "ABBA_KERNEL(mask, (ABBA_IN(bool, x, 1000))) {\n"
                 "    int sum = 0;\n"
                 "    for (int i = 0; i < 1000; i++) sum += ((const unsigned char *)x)[i];\n"
                 "    if (sum < 400 || sum > 600) call->error = \"not half ones\";\n"
                 "}\nABBA_MODULE();\n");
    expect("for f in mask.c mask.cc; do cp mask.h $f && "
           "$ABBA check --side $f --seed 1 --values all || exit; done",
           0, "1 passed");
}

static void a_type_is_read_rightly_or_refused(void **state) {
    (void)state;
    scratch_file("project/type.c", "#include <abba.h>\n#include <limits.h>\n"
                                   "#ifdef __cplusplus\n#include <complex>\n#endif\n"
                                   "ABBA_KERNEL(op, (ABBA_IN(TYPE, x, 1))) {}\n"
                                   "typedef char sign[ABBA_TYPE_OF_(char) == "
                                   "(CHAR_MIN ? ABBA_I8 : ABBA_U8) ? 1 : -1];\n");
    static const char *const flags[] = {"-DTYPE=char -fsigned-char", "-DTYPE=char -funsigned-char",
                                        "'-DTYPE=long double'", "'-DTYPE=long double' -xc++",
                                        "'-DTYPE=std::complex<int>' -xc++"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_auto(Run) run = run_shell("cc -Iinclude -fsyntax-only %s '%s'", flags[i],
                                    scratch_path("project/type.c"));
        assert_status(run, i >= 2);
        assert_contains(run.err, i >= 2 ? "abba takes no long double, and no complex" : "");
    }
}

static void a_files_digest_is_logged_and_compared(void **state) {
    (void)state;
    scratch_file("project/data/My Text, 1", "abc");
    scratch_file("project/data/own.suite", "hash bytes=\"My Text, 1\"\n");
#define RECORD(log) "$ABBA run data/own.suite --side hash.c --rounds 2 -o " log " && "
    expect(RECORD("a.log") "cat a.log", 0,
           "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    scratch_file("project/data/My Text, 1", "abd");
    expect(RECORD("b.log") "$ABBA compare a.log b.log", 4, "sha256-of-My Text, 1");
}

static void mistakes_end_the_run_before_any_timing(void **state) {
    (void)state;
    expect("sed 's/alignment = 32/alignment = 48/' dot_int8.c >wrong-dot.c && "
           "$ABBA perf dot_int8.suite --before dot_int8.c --after wrong-dot.c",
           2, "buffer 'a': .alignment is a power of two");
    scratch_file("project/own.suite", "axpy n=4 a=1\naxpy a=1 x=\"three\"\n");
    scratch_file("project/three", "\1\2\3");
    expect("$ABBA perf own.suite --before axpy.c --after axpy.c", 2,
           "own.suite:2: three has 3 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_is_right_and_can_be_timed),
        cmocka_unit_test(a_wrong_variant_of_each_fails),
        cmocka_unit_test(they_compile_without_a_warning),
        cmocka_unit_test(the_manuals_six_lines_wrap_a_library),
        cmocka_unit_test(either_interface_pairs_with_the_other),
        cmocka_unit_test(a_size_may_be_any_expression),
        cmocka_unit_test(a_bool_is_0_or_1),
        cmocka_unit_test(a_type_is_read_rightly_or_refused),
        cmocka_unit_test(a_files_digest_is_logged_and_compared),
        cmocka_unit_test(mistakes_end_the_run_before_any_timing),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
