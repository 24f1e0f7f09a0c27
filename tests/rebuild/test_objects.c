/* What a side's build compiles and what it does not, on a project of two tiny operators. */
#include "support/project.h"

#define RUN "\"$ABBA\" run both --rounds 1 -o ../run.log "
#define PERF "\"$ABBA\" perf both --rounds 1 "
#define SCALAR "--isa scalar "
#define WRONG "echo '#define ANSWER 2' "
/* Writes a file of one version, with more text before the code. */
#define ADD(file, op, name, text)                                                             \
    "printf '#define OPERATOR \"" op "\"\\n#define NAME \"" name "\"\\n" text "\\n' | cat - " \
    "../version.simd.c >kernels/pair/" file

static void succeed(const char *command) {
    g_free(output_of(command, 0));
}

/* Runs the command, and compares the sorted names of what it compiled. */
static void assert_compiles(const char *command, const char *names) {
    succeed(": >../compiled");
    succeed(command);
    g_autofree char *compiled = output_of("LC_ALL=C sort ../compiled | paste -sd,", 0);
    assert_string_equal(g_strchomp(compiled), names);
}

static int make_project(void **state) {
    (void)state;
    use_own_git_config();
    g_auto(Run) run = run_shell(
        "n='%s' && p=$n/project && rm -rf \"$p\" && mkdir -p \"$p/kernels/pair\" \"$p/suites\" && "
        "cp -r --parents include kernels/build.mk kernels/support \"$p\" && cd tests/rebuild && "
        "cp cc version.simd.c \"$n\" && cp operators.c \"$p/kernels/pair\" && "
        "cp answer.h \"$p/kernels\"",
        scratch_path("."));
    assert_status(run, 0);
    g_setenv("NOTES", scratch_path("."), TRUE);
    g_setenv("CC", scratch_path("cc"), TRUE);
    succeed(ADD("a.simd.c", "left", "v1", ""));
    succeed(ADD("b.simd.c", "right", "v1", ""));
    succeed("printf 'left n=1\\nright n=1\\n' >suites/both && echo build >.gitignore && "
            "git init -q && git add -A && git commit -qm first");
    return 0;
}

static void only_what_runs_is_compiled(void **state) {
    (void)state;
    assert_compiles(RUN SCALAR "--filter 'left*'", "a.simd.c SCALAR,module.c,operators.c");
    assert_compiles(RUN SCALAR, "b.simd.c SCALAR");
    assert_compiles(RUN SCALAR, "");
    assert_compiles("touch kernels/*/* include/* && " RUN SCALAR, "");
    succeed("rm -r build && : >../compiled && " RUN);
    expect("grep -c simd ../compiled", 0, "2\n");
}

static void a_snapshot_compiles_only_what_differs(void **state) {
    (void)state;
    assert_compiles("echo '/* new */' >>kernels/pair/a.simd.c && " PERF SCALAR "--before HEAD",
                    "a.simd.c SCALAR,a.simd.c SCALAR,b.simd.c SCALAR,module.c,operators.c");
    assert_compiles("git checkout -q . && touch kernels/new.h && " RUN SCALAR, "");
    assert_compiles(RUN SCALAR "--var CFLAGS=-O1",
                    "a.simd.c SCALAR,b.simd.c SCALAR,module.c,operators.c");
    assert_compiles("echo '# another compiler' >>../cc && " RUN SCALAR,
                    "a.simd.c SCALAR,b.simd.c SCALAR,module.c,operators.c");
}

static void a_part_says_what_the_whole_would(void **state) {
    (void)state;
    succeed(ADD("c.simd.c", "right", "other", ""));
    succeed(RUN SCALAR "--filter 'left*' && grep '^feature-' ../run.log >../part");
    succeed("\"$ABBA\" run both --rounds 1 -o ../whole.log --side "
            "\"$(make -sf kernels/build.mk side | sed -n '1s/^module //p')\" && "
            "grep '^feature-' ../whole.log | diff - ../part");
    expect(RUN "--filter 'left*' --side @v9", 2, "known: other, v1");
    expect(RUN "--isa sse", 2, "unknown instruction set 'sse'; known: scalar, neon, avx2, avx512");
    expect("echo 'up n=1' >suites/both && " RUN, 2, "left");
    expect(RUN, 2, "right");
}

static void a_version_for_one_set_is_still_chosen(void **state) {
    (void)state;
    succeed("printf '#ifdef ISA_SCALAR\\n#define OPERATOR \"left\"\\n#define NAME \"v2\"\\n"
            "#include \"version.h\"\\n#endif\\n' >kernels/pair/c.simd.c && "
            "sed 's/= ANSWER/= 7/' ../version.simd.c >kernels/pair/version.h");
    expect(RUN, 3, "is 7");
}

static void a_version_for_any_operator_is_compiled(void **state) {
    (void)state;
    succeed(ADD("c.simd.c", "*", "any", ""));
    succeed(RUN "--side @any --filter 'left*' && grep -q '^Benchmarkleft' ../run.log");
}

static void a_call_into_another_operator_builds_everything(void **state) {
    (void)state;
    succeed(ADD("b.simd.c", "right", "v1", "#ifdef ISA_SCALAR\\nint one = 1;\\n#endif"));
    succeed(ADD("a.simd.c", "left", "v1", "extern int one;"));
    succeed("sed -i 's/= ANSWER/= (float)one/' kernels/pair/a.simd.c && " RUN "--filter 'left*'");
}

static void an_older_date_hides_no_change(void **state) {
    (void)state;
    succeed(RUN);
    expect(WRONG ">kernels/answer.h && touch -d 2001-01-01 kernels/answer.h && " RUN, 3, "is 2");
    succeed("git checkout -q . && " RUN);
    expect("sed -i 's/= ANSWER/= 3/' kernels/pair/a.simd.c && "
           "touch -d 2001-01-01 kernels/pair/a.simd.c && " RUN,
           3, "is 3");
}

static void a_header_is_followed_wherever_it_is(void **state) {
    (void)state;
    succeed("mkdir -p ../system && mv kernels/answer.h ../system");
#define OUTSIDE "--var 'CFLAGS=-isystem ../system'"
    succeed(RUN OUTSIDE);
    expect(WRONG ">../system/answer.h && " RUN OUTSIDE, 3, "is 2");
    succeed("echo '#define ANSWER 1' >kernels/pair/answer.h && " RUN OUTSIDE);
}

static void a_killed_build_leaves_nothing_to_trust(void **state) {
    (void)state;
    succeed(PERF "--before HEAD");
    succeed(WRONG ">kernels/answer.h && touch ../kill && ! setsid -w " RUN "&& rm ../kill");
    expect(RUN, 3, "is 2");
    succeed("git checkout -q . && find build/kernels build/snapshots -name '*.o' -o -name '*.so' | "
            "xargs truncate -s 0");
    assert_compiles(PERF "--before HEAD && " RUN "&& grep -q ^Benchmarkright ../run.log", "");
}

static void a_file_that_is_saved_twice_during_a_build_leaves_nothing_stale(void **state) {
    (void)state;
    succeed(WRONG ">kernels/answer.h && touch ../flip");
    expect(RUN SCALAR "--filter 'left*'", 2, "changed while it was compiled");
    expect("rm ../flip && " RUN SCALAR "--filter 'left*'", 3, "is 2");
}

static void progress_is_shown_only_when_asked_for(void **state) {
    (void)state;
    g_auto(Run) quiet = in_project(RUN);
    assert_null(strstr(quiet.err, "compiling"));
    g_auto(Run) told = in_project("rm -r build && ABBA_PROGRESS=1 " RUN);
    assert_contains(told.err, "compiling kernels/");
    assert_null(strstr(told.out, "compiling"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_what_runs_is_compiled, make_project),
        cmocka_unit_test_setup(a_snapshot_compiles_only_what_differs, make_project),
        cmocka_unit_test_setup(a_part_says_what_the_whole_would, make_project),
        cmocka_unit_test_setup(a_version_for_one_set_is_still_chosen, make_project),
        cmocka_unit_test_setup(a_version_for_any_operator_is_compiled, make_project),
        cmocka_unit_test_setup(a_call_into_another_operator_builds_everything, make_project),
        cmocka_unit_test_setup(an_older_date_hides_no_change, make_project),
        cmocka_unit_test_setup(a_header_is_followed_wherever_it_is, make_project),
        cmocka_unit_test_setup(a_killed_build_leaves_nothing_to_trust, make_project),
        cmocka_unit_test_setup(a_file_that_is_saved_twice_during_a_build_leaves_nothing_stale,
                               make_project),
        cmocka_unit_test_setup(progress_is_shown_only_when_asked_for, make_project),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
