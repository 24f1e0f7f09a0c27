/* A repository with its own build system and benchmark, and no module. */
#include "support/project.h"

/* It prints a time that says how it was compiled, so no verdict depends on a clock. */
#define BENCH                                                                           \
    "#include <stdio.h>\n#include \"cost.h\"\n#ifndef EXTRA\n#define EXTRA 0\n#endif\n" \
    "int main(void) { printf(\"BenchmarkA 100 %d.0 ns/op\\n\", COST + EXTRA); }\n"
#define COMMIT(message) "git add -A && git commit -qm " message

static int setup(void **state) {
    (void)state;
    use_own_git_config();
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    scratch_file("project/cost.h", "#define COST 1000\n");
    expect(
        "git init -q && " COMMIT("first") " && git tag first && echo '#define COST 1500' >cost.h "
                                          "&& " COMMIT("dearer") " && echo '/* later */' >>cost.h "
                                                                 "&& " COMMIT("later"),
        0, "");
    scratch_file("project/tools/bench.c", BENCH);
    expect(COMMIT("bench") " && git tag start", 0, "");
    return 0;
}

static int restore(void **state) {
    (void)state;
    expect("git reset -q --hard start && git clean -qffdx", 0, "");
    return 0;
}

static void init_and_measure(const char *file, const char *rules, const char *line) {
    g_autofree char *path = g_strconcat("project/", file, NULL);
    scratch_file(path, rules);
    expect("$ABBA init speed && " COMMIT("conf") " && cat abba.conf", 0, line);
    expect("$ABBA perf --before HEAD --after-var 'CFLAGS=-O1 -DEXTRA=750'", 1, "+50.0%");
}

static void a_makefile_that_sets_its_own_flags(void **state) {
    (void)state;
    init_and_measure(
        "Makefile",
        "CFLAGS = -O2 -g\nall speed: tools/bench.c\n\t$(CC) $(CFLAGS) -I. $< -o tools/$@\n",
        "\nrun = ./tools/speed\n");
    expect("$ABBA perf --before HEAD --after-var CXXFLAGS=-O0", 2, "CXXFLAGS=-O0 changed nothing");
    expect("$ABBA perf --before HEAD --before-var CC=cc --after-var CFLAGS=-DEXTRA=750", 1,
           "+50.0%");
    expect("$ABBA init speed", 2, "exists already");
}

static void a_cmake_project(void **state) {
    (void)state;
    if (!have_program("cmake", __func__))
        return;
    scratch_file("project/tools/CMakeLists.txt",
                 "include_directories(..)\nadd_executable(speed bench.c)\n");
    init_and_measure(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_subdirectory(tools)\n",
        "\nrun = ./build-abba/tools/speed\n");
    expect("printf '#ifndef NDEBUG\\n#define EXTRA 750\\n#endif\\n' >>cost.h && " COMMIT(
               "debug") " && $ABBA perf --before HEAD --after-var CMAKE_BUILD_TYPE=Debug",
           1, "+50.0%");
}

static void a_meson_project(void **state) {
    (void)state;
    if (!have_program("meson", __func__))
        return;
    init_and_measure("meson.build", "project('p', 'c')\nexecutable('speed', 'tools/bench.c')\n",
                     "\nrun = ./build-abba/speed\n");
}

static void a_program_that_prints_no_times_is_timed_whole(void **state) {
    (void)state;
    scratch_file("project/quiet.c", "int main(void) { return 0; }\n");
    expect("echo 'all:' >Makefile; $ABBA init missing --target; test ! -e abba.conf && $ABBA init "
           "quiet --target && cat abba.conf",
           0, "\ntime = ./quiet\n");
}

static void an_overlay_bisects_commits_that_never_had_the_benchmark(void **state) {
    (void)state;
    scratch_file("project/abba.conf",
                 "build = cc -I. tools/bench.c -o bench\nrun = ./bench\noverlay = tools\n");
    g_auto(Run) run = in_project("$ABBA bisect first HEAD");
    assert_status(run, 1);
    assert_true(g_pattern_match_simple("step: BenchmarkA: +50.0%* \"dearer\", *", run.out));
    expect("sed -i 's/COST + EXTRA/2000/' tools/bench.c; $ABBA bisect first HEAD", 0,
           "No case is shown to be slower");
    expect("echo 'overlay = absent' >>abba.conf; sed -i '/= tools$/d' abba.conf; $ABBA perf "
           "--before first",
           2, "the overlay 'absent'");
}

static void what_cannot_tell_the_sides_apart_is_said(void **state) {
    (void)state;
    scratch_file("project/abba.conf", "time = sh go\n");
    expect("echo \"cat $(pwd -P)/cost.h\" >go && " COMMIT(
               "go") " && $ABBA perf --before HEAD --rounds 1",
           0, "before: go names the working tree");
    expect("$ABBA perf --before HEAD --rounds 1 --after-var CC=clang", 0,
           "nothing was compiled with CC=clang");
    expect("echo \"cat $(pwd -P)-data/cost.h || :\" >go && " COMMIT(
               "beside") " && $ABBA perf --before HEAD --rounds 1 | grep -c 'names the'",
           1, "0");
}

static void what_is_for_modules_is_refused_by_name(void **state) {
    (void)state;
    scratch_file("project/abba.conf", "time = true\n");
    expect("$ABBA check", 2, "this command is for modules, and the side is a command");
    expect("$ABBA perf --before HEAD --threads 2", 2, "--threads applies to kernels");
    expect("$ABBA perf quick --before HEAD", 2, "take no suite");
    expect("echo 'run = true' >>abba.conf; $ABBA perf --before HEAD", 2,
           "`time` and `run` both say what to measure");
}

/* Without an argument, only what needs neither CMake nor Meson. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_makefile_that_sets_its_own_flags, restore),
        cmocka_unit_test_setup(a_program_that_prints_no_times_is_timed_whole, restore),
        cmocka_unit_test_setup(an_overlay_bisects_commits_that_never_had_the_benchmark, restore),
        cmocka_unit_test_setup(what_cannot_tell_the_sides_apart_is_said, restore),
        cmocka_unit_test_setup(what_is_for_modules_is_refused_by_name, restore),
    };
    const struct CMUnitTest extra[] = {
        cmocka_unit_test_setup(a_cmake_project, restore),
        cmocka_unit_test_setup(a_meson_project, restore),
    };
    return argc > 1 ? cmocka_run_group_tests(extra, setup, NULL)
                    : cmocka_run_group_tests(tests, setup, NULL);
}
