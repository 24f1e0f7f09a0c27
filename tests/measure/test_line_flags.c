/* A line's own margin and threads, and --exclude, from the suite to the log and every report. */
#include "support/project.h"
#include "support/records.h"

#include "judge/paired.h"
#include "log/log.h"

#define SAME_CODE " --before @v1 --after @v1 --rounds 2"

static Record *five_percent_slower(bool paired, double own_margin) {
    Record *record = two_sides(paired);
    for (int own = 0; own < 2; own++) {
        const char *name = own ? "own" : "plain";
        if (!paired)
            add_times(record, BEFORE, name, 100, 10);
        Benchmark *after = paired ? add_rounds(record, name, 1.05, 1.05, 40)
                                  : add_times(record, AFTER, name, 105, 10);
        after->margin = own ? own_margin : after->margin;
    }
    return record;
}

static void a_case_is_judged_by_its_own_margin_in_every_format(void **state) {
    (void)state;
    g_autoptr(Record) record = five_percent_slower(true, 0.2);
    g_autofree char *log = log_format(record);
    g_autoptr(GString) bytes = g_string_new(log);
    g_autoptr(Record) saved = log_parse(bytes, "log", NULL);
    g_autoptr(Comparison) comparison = judged(saved);
    assert_int_equal(result_named(comparison, "plain")->verdict, VERDICT_SLOWER);
    assert_int_equal(result_named(comparison, "own")->verdict, VERDICT_SAME);
    const char *path = scratch_file("own.log", log);
    const char *const formats[] = {"text", "markdown", "html", "junit"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_auto(Run) run = run_shell("$ABBA compare '%s' --format %s", path, formats[i]);
        assert_contains(run.out, "same (margin 20%)");
    }
    g_auto(Run) json = run_shell("$ABBA compare '%s' --format json --exclude plain", path);
    assert_status(json, 0);
    assert_contains(json.out, "\"margin\": 0.2,");
    g_auto(Run) headline = run_shell("$ABBA compare '%s' --format markdown --filter own", path);
    assert_contains(headline.out, "No change as large as 20%");
}

static void its_own_margin_decides_when_a_case_stops(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    Benchmark *after = add_rounds(record, "case", 1.015, 1.015, 5);
    Goal goal = {.margin = DEFAULT_MARGIN, .sharing = 1, .most = 100};
    assert_false(goal_is_met(goal, after, after));
    after->margin = 0.2;
    assert_true(goal_is_met(goal, after, after));
}

static void between_two_logs_it_can_only_widen_the_margin(void **state) {
    (void)state;
    g_autoptr(Record) record = five_percent_slower(false, 0.01);
    g_autoptr(Comparison) comparison = judge(record, NULL, &(JudgeOptions){.margin = 0.5}, NULL);
    assert_int_equal(result_named(comparison, "own")->verdict, VERDICT_SAME);
}

static void a_saved_run_gives_its_report_again(void **state) {
    (void)state;
    scratch_file("project/own.suite", "twice n=64..128*2 --margin=7\ntwice n=64 --threads 1\n");
    g_autofree char *live = output_of("$ABBA perf own --out out 2>/dev/null" SAME_CODE, 0);
    g_autofree char *again = output_of("$ABBA compare out/samples.log", 0);
    assert_string_equal(live, again);
    assert_contains(live, "(margin 7%)");
    assert_contains(live, "twice/n=64/threads=1");
    assert_contains(live, "1 case ran");
    expect("grep -c 'margin=0.07' out/samples.log", 0, "4");
    expect("$ABBA perf own --threads 1,2 --rounds 1 --after @v1", 0, "its line sets the threads");
}

static void a_kernel_gets_the_threads_of_its_line(void **state) {
    (void)state;
    scratch_file("project/three.suite", "twice n=9 --threads=2,3\ntwice n=10\n");
    g_autofree char *both = output_of(
        "sed '/^static void run_sound/a if (call->threads == 3) call->error = \"three\";' "
        "kernels/twice/twice.c >picky.c; $ABBA check three --side picky.c@v1 --threads 1",
        3);
    assert_contains(both, "FAILED  twice/n=9/threads=3: three");
    assert_contains(both, "2 passed, 1 failed");
}

static void exclude_leaves_out_what_it_matches(void **state) {
    (void)state;
    scratch_file("project/many.suite", "twice n=1,2,30\ntwice n=4 alias=four\n");
#define LIST "$ABBA perf many --dry-run" SAME_CODE
    g_autofree char *rest = output_of(LIST " --exclude '*=2' --exclude four", 0);
    assert_string_equal(rest, "twice/n=1\ntwice/n=30\n");
    g_autofree char *some = output_of(LIST " --filter '*=?' --exclude '*=2'", 0);
    assert_string_equal(some, "twice/n=1\ntwice/n=4\n");
    expect(LIST " --exclude typo", 0, "--exclude 'typo' matches nothing");
    expect(LIST " --exclude '*'", 2, "matches '*' without --exclude '*'");
    expect("$ABBA run many --baseline --exclude four", 2, "a baseline is the whole suite");
}

static void either_name_of_a_renamed_case_excludes_it(void **state) {
    (void)state;
    scratch_file("project/old.txt", "BenchmarkOld 1 5 ns/op\nBenchmarkKept 1 5 ns/op\n");
    scratch_file("project/new.txt", "BenchmarkNew 1 5 ns/op\nBenchmarkKept 1 5 ns/op\n");
    g_autofree char *both =
        output_of("$ABBA compare old.txt new.txt --rename Old=New --exclude '*New'", 0);
    assert_contains(both, "Kept");
    assert_lacks(both, "New");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_is_judged_by_its_own_margin_in_every_format),
        cmocka_unit_test(its_own_margin_decides_when_a_case_stops),
        cmocka_unit_test(between_two_logs_it_can_only_widen_the_margin),
        cmocka_unit_test(a_saved_run_gives_its_report_again),
        cmocka_unit_test(a_kernel_gets_the_threads_of_its_line),
        cmocka_unit_test(exclude_leaves_out_what_it_matches),
        cmocka_unit_test(either_name_of_a_renamed_case_excludes_it),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
