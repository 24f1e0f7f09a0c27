/* No flag is ignored in silence, and no report is lost or overwritten. */
#include "support/project.h"

#define PERF "$ABBA perf quick --before @v1 --threads 1 --rounds 1 "
#define CALIBRATE "$ABBA calibrate quick --threads 1 --passes 1 --plant 0 --no-usual --rounds 1 "
#define THREE_ROWS \
    "printf 'BenchmarkA 1 5 ns/op\\nBenchmarkB 1 5 ns/op\\nBenchmarkC 1 5 ns/op\\n' >abc; "

static void several_filters_take_what_any_matches(void **state) {
    (void)state;
    expect("echo twice n=1,2,3 >three; $ABBA perf three --before @v1 --dry-run --filter '*=1' "
           "--filter '*=3' | xargs",
           0, "twice/n=1 twice/n=3\n");
    static const char *const commands[] = {
        THREE_ROWS "$ABBA show abc", "$ABBA compare abc abc",
        "mkdir logs; cp abc logs/1; cp abc logs/2; $ABBA history logs",
        "$ABBA perf --rounds 1 --before-exec 'cat abc' --after-exec 'cat abc'"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Run) run = in_project("%s --filter '*A' --filter '*C' --format json", commands[i]);
        assert_status(run, 0);
        assert_contains(run.out, "\"BenchmarkA\"");
        assert_lacks(run.out, "\"BenchmarkB\"");
        assert_contains(run.out, "\"BenchmarkC\"");
        assert_string_equal(run.err, "");
    }
    expect("$ABBA check --version v1 --shapes 2 --filter twice --filter 'twice@*'", 0, "1 passed");
    expect("$ABBA list --filter twice --filter unreferenced | grep -c ' v1 '", 0, "2");
}

static void a_flag_that_does_nothing_is_warned_of(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {PERF "--after @broken --after @v1", "--after '@broken' is ignored, since --after '@v1'"},
        {PERF "--margin wide --margin 5", "--margin 'wide' is ignored"},
        {PERF "--filter 'twise*' --filter 'twice*'", "--filter 'twise*' matches nothing"},
        {PERF "--dry-run --format json", "--format is ignored: --dry-run"},
        {PERF "--dry-run --out /dev/null/out", "--out is ignored: --dry-run"},
        {"$ABBA check --version v1 --shapes 2 --threads 2", "--threads is ignored"},
        {"$ABBA check quick --shapes 2", "--shapes is ignored"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = in_project("%s", cases[i][0]);
        assert_status(run, 0);
        assert_contains(run.err, cases[i][1]);
    }
    g_auto(Run) same = in_project(PERF "--threads 1");
    assert_lacks(same.err, "warning");
}

/* Anything that was built or measured would leave the file `ran`. */
static void a_place_that_cannot_be_written_is_refused_first(void **state) {
    (void)state;
    static const char *const commands[] = {
        "perf quick --before @v1 --after-var 'CC=touch ran; cc' --out file/out",
        "perf --before-exec 'touch ran' --after-exec 'touch ran' --out file",
        "run quick --var 'CC=touch ran; cc' -o file/new.log",
        "run quick --var 'CC=touch ran; cc' -o suites",
        "calibrate quick --var 'CC=touch ran; cc' --out /proc/out",
        "scoreboard quick --var 'CC=touch ran; cc' --out file/a/b",
        "history quick HEAD --out file",
        "bisect quick HEAD HEAD --out file",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Run) run =
            in_project("touch file; $ABBA %s; echo $? $(ls ran 2>/dev/null)", commands[i]);
        assert_string_equal(run.out, "2\n");
        assert_contains(run.err, "abba: cannot ");
    }
}

static void a_report_leaves_one_of_another_kind_alone(void **state) {
    (void)state;
    g_auto(Run) first = in_project(PERF "--out both >/dev/null; cksum both/* | tee sums");
    assert_contains(first.out, "both/report.md");
    g_auto(Run) later = in_project(CALIBRATE "--out both >&2 && $ABBA show both/samples.log --out "
                                             "both >&2 && cksum $(cut -d' ' -f3 sums)");
    assert_string_equal(later.out, first.out);
    expect("cat both/calibration.md", 0, "Calibration on");
    expect(PERF "--out both >/dev/null; cat both/overview.json", 0, "\"sides\"");
    expect(CALIBRATE "--out alone >/dev/null; cmp alone/report.json alone/calibration.json", 0, "");
}

/* A file in the place of build/ stops even root from writing there. */
static void a_checkout_that_cannot_be_written_still_measures(void **state) {
    (void)state;
    expect("git clone -q . ../fixed && cd ../fixed && touch build && mkdir ../tmp && export "
           "TMPDIR=$PWD/../tmp && "
           "for cache in $PWD/../cache /dev/null/cache; do export XDG_CACHE_HOME=$cache; " PERF
           "--before HEAD && " PERF
           "--before kernels/twice/twice.c --after kernels/twice/twice.c || exit; done; "
           "git status --porcelain; echo done",
           0, "\n?? build\ndone\n");
}

static void a_closed_stream_is_no_file_of_ours(void **state) {
    (void)state;
    expect(PERF "--out closed >&-", 2, "cannot write the output");
    expect(PERF "<&- 2>&-", 0, "2 inconclusive");
    expect("test -s closed/samples.log && cat build/*.lock | wc -c", 0, "0\n");
}

static void every_format_gives_the_exit_status(void **state) {
    (void)state;
    static const struct {
        const char *arguments;
        int status;
    } runs[] = {{"compare abc abc", 0},       {"compare abc abc --strict", 1},
                {"compare abc failed", 3},    {"merge stopped.log", 130},
                {"compare stopped.log", 130}, {"merge half --filter '*=100'", 3}};
    expect(THREE_ROWS "(cat abc; echo '--- FAIL: BenchmarkB') >failed; " PERF
                      "--shard 1/2 --out half && " PERF "--shard 1/1 --out whole && "
                      "sed '2a # warning interrupted stopped' whole/samples.log >stopped.log",
           0, "");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        int status = runs[i].status;
        g_auto(Run) run = in_project("$ABBA %s --out ruled", runs[i].arguments);
        assert_status(run, status);
        g_autofree char *line = g_strdup_printf("\nExit %d: ", status);
        g_autofree char *member = g_strdup_printf("\"status\": %d,", status);
        g_autofree char *banner = g_strdup_printf("The gate fails: exit %d.", status);
        g_autofree char *markdown = output_of("cat ruled/report.md", 0),
                        *junit = output_of("cat ruled/junit.xml", 0);
        assert_int_equal(strstr(run.out, line) != NULL, status != 0);
        assert_int_equal(strstr(markdown, line) != NULL, status != 0);
        assert_int_equal(strstr(junit, "failures=\"0\" errors=\"0\"") == NULL, status != 0);
        expect("cat ruled/report.json", 0, member);
        expect("cat ruled/report.html", 0, status ? banner : "The gate passes.");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_filters_take_what_any_matches),
        cmocka_unit_test(a_flag_that_does_nothing_is_warned_of),
        cmocka_unit_test(a_place_that_cannot_be_written_is_refused_first),
        cmocka_unit_test(a_report_leaves_one_of_another_kind_alone),
        cmocka_unit_test(a_checkout_that_cannot_be_written_still_measures),
        cmocka_unit_test(a_closed_stream_is_no_file_of_ours),
        cmocka_unit_test(every_format_gives_the_exit_status),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
