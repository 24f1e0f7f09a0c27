/* Build variants, thread counts and instruction sets, on a project of one tiny operator. */
#include "support/test.h"

static void assert_has_line(const char *text, const char *pattern) {
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        fail_msg("no line matches %s in:\n%s", pattern, text);
}

static Run abba(const char *arguments) {
    return run_shell("cd '%s' && \"$ABBA\" %s", scratch_path("project"), arguments);
}

static int make_project(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("tests/builds/make-project '%s'", scratch_path("project"));
    return run.status;
}

static void features_are_those_of_the_build(void **state) {
    (void)state;
    g_auto(Run) plain = abba("env");
    assert_status(plain, 0);
    assert_contains(plain.out, "✖ DEBUG\n✔ OPENMP\n✔ INT64_TENSOR_SIZE\n");
    assert_contains(plain.out, "✔ SCALAR\n✖ AVX2\n✖ AVX512\n✖ NEON\n");
    g_auto(Run) bare = abba(
        "env --var DEBUG=1 --var OPENMP=0 --var INDEX=32 --var BLAS=0 --var NVCC=/nonexistent");
    assert_contains(bare.out, "✔ DEBUG\n✖ OPENMP\n✖ INT64_TENSOR_SIZE\n✖ BLAS_OPEN\n✖ CUDA\n");
    g_auto(Run) openblas = run_shell("pkg-config --exists openblas");
    assert_contains(plain.out, openblas.status == 0 ? "✔ BLAS_OPEN" : "✖ BLAS_OPEN");
    g_auto(Run) found = abba("env --var NVCC=/bin/sh");
    assert_contains(found.out, "✔ CUDA");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"perf small --after-var INDX=32", "unknown build variable 'INDX'; known: BLAS, CC,"},
        {"env --var index=32", "unknown build variable 'index'"},
        {"env --var KERNEL_FLAGS=-O3", "unknown build variable"},
        {"env --var INDEX=16", "INDEX is 32 or 64, not '16'"},
        {"env --var 'INDEX=32 DEBUG=1'", "INDEX is 32 or 64"},
        {"env --var BLAS=no", "BLAS is 0 or 1"},
        {"perf small --threads 1,x", "--threads takes a whole number"},
        {"perf small --threads 1,2,02", "--threads lists 2 twice"},
        {"perf small --isa scalar,sse", "unknown instruction set 'sse'"},
        {"perf small --threads 1,2 --isa scalar,avx2", "only one of"},
        {"run small --threads 1,2 -o -", "--threads takes a whole number"},
        {"check overflowing", "overflows 64 bits"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_auto(Run) run = abba(mistakes[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, mistakes[i][1]);
    }
    g_auto(Run) make = run_shell("MAKEFLAGS= make -n perf INDX=32");
    assert_contains(make.err, "unknown variable INDX");
}

static void a_pair_of_builds_marks_its_experiment(void **state) {
    (void)state;
    g_auto(Run) run = abba(
        "perf small --rounds 1 --before-var DEBUG=1 --before-var OPENMP=0 --before-var INDEX=32");
    assert_status(run, 0);
    assert_has_line(run.out, "^feature-int64_tensor_size +off +on +intended$");
    assert_has_line(run.out, "^feature-openmp +off +on +intended$");
    assert_has_line(run.out, "^flags +… -O0 -g … +… -fopenmp … +intended$");
    assert_has_line(run.out, "^feature-scalar +on +on$");
    assert_contains(run.out, "the before side is a debug build");
}

static void logs_differ_only_where_their_code_does(void **state) {
    (void)state;
    g_auto(Run) logs =
        abba("run small --rounds 1 --var NVCC=/bin/sh -o plain.log && "
             "\"$ABBA\" run small --rounds 1 --var BLAS=0 --var NVCC=/nonexistent -o fewer.log && "
             "\"$ABBA\" run small --rounds 1 --var INDEX=32 -o narrow.log");
    assert_status(logs, 0);
    g_auto(Run) fewer = abba("compare plain.log fewer.log");
    assert_status(fewer, 0);
    assert_has_line(fewer.out, "^feature-cuda +on +off +harmless$");
    g_auto(Run) narrow = abba("compare plain.log narrow.log");
    assert_status(narrow, 4);
    assert_has_line(narrow.out, "^feature-int64_tensor_size +on +off +NOT INTENDED$");
    g_auto(Run) meant = abba("compare plain.log narrow.log --vary feature-int64_tensor_size");
    assert_status(meant, 0);
}

static void a_narrow_build_refuses_a_wide_case(void **state) {
    (void)state;
    g_auto(Run) run = abba("check wide --var INDEX=32");
    assert_status(run, 2);
    /* A machine that is short of memory says that first. */
    assert_has_line(run.out, "^skipped .*(index type ends at 2147483647|GB is free)$");
}

static void thread_counts_pair_and_the_log_keeps_them(void **state) {
    (void)state;
    g_auto(Run) pair = abba("perf small --rounds 1 --threads 1,2");
    assert_status(pair, 0);
    assert_has_line(pair.out, "^threads +1 +2 +intended$");
    g_auto(Run) ladder = abba("perf small --rounds 2 --threads 1,2,3 --out ladder");
    assert_has_line(ladder.out, "^threads +1 +2,3 +intended$");
    assert_has_line(ladder.out, "^fill/rows=40/cols=50/threads=2 ");
    assert_has_line(ladder.out, "^fill/rows=40/cols=50/threads=3 ");
    g_auto(Run) again = abba("compare ladder/samples.log");
    g_auto(GStrv) parts = g_regex_split_simple("To see why: .*\n\n", ladder.out, 0, 0);
    g_autofree char *without_command = g_strjoinv("", parts);
    assert_string_equal(again.out, without_command);
    if (!have_program("gnuplot", "the speed-up figure"))
        return;
    g_autofree char *figure = read_file(scratch_path("project/ladder/speedup.svg"));
    assert_contains(figure, "Speed-up over 1 thread");
}

static void each_side_gets_its_instruction_set(void **state) {
    (void)state;
    g_auto(Run) run = abba("perf small --isa scalar,avx2");
    assert_has_line(run.out, "^isa +scalar +avx2 +intended$");
    assert_has_line(run.out, "^skipped: .*: after: .*no (code for )?avx2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_are_those_of_the_build),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_pair_of_builds_marks_its_experiment),
        cmocka_unit_test(logs_differ_only_where_their_code_does),
        cmocka_unit_test(a_narrow_build_refuses_a_wide_case),
        cmocka_unit_test(thread_counts_pair_and_the_log_keeps_them),
        cmocka_unit_test(each_side_gets_its_instruction_set),
    };
    return cmocka_run_group_tests(tests, make_project, NULL);
}
