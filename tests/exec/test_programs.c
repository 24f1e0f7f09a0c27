/* The programs here are shell commands that print fixed times, so no verdict depends on a clock. */
#include "support/project.h"

#include "log/log.h"

#define ROW(name, ns) "echo Benchmark" name " 1000 " ns " ns/op; "
/* Sets $n to this run's number on its side, from 1. */
#define COUNTED(side) "echo >>" side "; n=$(wc -l <" side "); "
/* Starts a grandchild that never ends, and waits for it. */
#define HANG "sleep 600 & echo $! >pid.new; mv pid.new pid; wait; "
#define UNTIL_HANGING "for i in $(seq 3000); do [ -e pid ] && break; sleep 0.01; done; "
#define SAY_IF_GONE                                                                 \
    "for i in $(seq 1000); do grep -qs '^State:.[RSD]' /proc/$(cat pid)/status || " \
    "{ echo gone; break; }; sleep 0.01; done"

static const char *directory;

/* In a new, empty directory. `rest` follows the two commands on the shell's line. */
static Run pair(const char *before, const char *after, const char *rest) {
    static int count;
    g_autofree char *name = g_strdup_printf("run%d", count++);
    directory = scratch_path(name);
    g_mkdir_with_parents(directory, 0777);
    g_autofree char *old = g_shell_quote(before), *new = g_shell_quote(after);
    return run_shell("cd '%s'; $ABBA perf --format json --before-exec %s --after-exec %s %s",
                     directory, old, new, rest);
}

static Record *saved(void) {
    g_autofree char *path = g_build_filename(directory, "out", "samples.log", NULL);
    Record *record = log_read(path, NULL);
    assert_non_null(record);
    return record;
}

static GArray *rounds_of(const Record *record, guint side, const char *name) {
    const Benchmark *benchmark = side_find(record_side(record, side), name);
    assert_non_null(benchmark);
    return benchmark->samples;
}

static void each_case_gets_its_verdict_and_the_log_repeats_it(void **state) {
    (void)state;
    g_auto(Run) run =
        pair(ROW("Slow", "1000.0") ROW("Same", "5000.0") ROW("Gone", "10.0"),
             ROW("New", "10.0") ROW("Same", "5001.0") ROW("Slow", "1200.0"), "--out out");
    assert_status(run, 1);
    assert_string_equal(verdict_of(&run, "BenchmarkSlow"), "slower: ");
    assert_string_equal(verdict_of(&run, "BenchmarkSame"), "same: ");
    assert_string_equal(verdict_of(&run, "BenchmarkGone"), "removed: ");
    assert_string_equal(verdict_of(&run, "BenchmarkNew"), "added: ");
    assert_contains(run.out, "\"paired\"");
    g_autoptr(Record) record = saved();
    assert_int_equal(rounds_of(record, 1, "BenchmarkSlow")->len, 5);
    g_auto(Run) again =
        run_shell("cd '%s'; $ABBA compare out/samples.log --format json", directory);
    assert_string_equal(again.out, run.out);
    g_auto(Run) left = run_shell("ls -A '%s'", directory);
    assert_string_equal(left.out, "out\n");
}

static char *order_with(int seed) {
    g_autofree char *rest = g_strdup_printf("--rounds 16 --seed %d >/dev/null; cat order", seed);
    g_auto(Run) run = pair("printf A >>order; echo 1000.0",
                           COUNTED("b") "printf B >>order; echo $((700 + n % 2 * 700)).0", rest);
    return g_steal_pointer(&run.out);
}

static void the_order_is_balanced_and_follows_the_seed(void **state) {
    (void)state;
    g_autofree char *first = order_with(1), *again = order_with(1), *other = order_with(2);
    assert_true(g_regex_match_simple("^(ABBA|BAAB){8}$", first, 0, 0));
    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
}

static void a_gain_from_running_second_is_no_change(void **state) {
    (void)state;
    const char *program = COUNTED("both") "echo $((1000 + n % 2 * 300)).0";
    g_auto(Run) run = pair(program, program, "--rounds 10");
    assert_contains(verdict_of(&run, "time"), "inconclusive");
}

static void repetitions_in_one_run_are_one_round(void **state) {
    (void)state;
    g_auto(Run) run =
        pair(ROW("X", "100.00") ROW("X", "100.00") ROW("X", "100.00"),
             ROW("X", "100.00") ROW("X", "400.00") ROW("X", "100.00"), "--rounds 2 --out out");
    assert_contains(verdict_of(&run, "BenchmarkX"), "slower");
    g_autoptr(Record) record = saved();
    assert_int_equal(rounds_of(record, 1, "BenchmarkX")->len, 2);
    const Benchmark *after = side_find(record_side(record, 1), "BenchmarkX");
    assert_close(sample_value(after, 0, MEDIAN_RATIO), 1, 1e-9);
    assert_close(sample_value(after, 0, TOTAL_RATIO), 2, 1e-9);
}

static void other_values_ride_along_and_do_not_gate(void **state) {
    (void)state;
    g_auto(Run) run = pair("echo abba-format: 1; echo BenchmarkX 5 100.0 ns/op 8 B/op",
                           "echo abba-format: 1; echo BenchmarkX 5 100.0 ns/op 800 B/op; echo "
                           "BenchmarkX 5 100.0 ns/op 900 B/op",
                           "--out out");
    assert_status(run, 0);
    g_autoptr(Record) record = saved();
    assert_close(sample_value(side_find(record_side(record, 0), "X"), 4, "B/op"), 8, 0);
    assert_close(sample_value(side_find(record_side(record, 1), "X"), 4, "B/op"), 850, 0);
}

static void coarse_digits_give_no_verdict(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("Step", "3") ROW("Flat", "7") ROW("Far", "10"),
                           ROW("Step", "4") ROW("Flat", "7") ROW("Far", "90"), "--out out");
    assert_contains(verdict_of(&run, "BenchmarkStep"),
                    "inconclusive: the times have too few digits");
    assert_contains(verdict_of(&run, "BenchmarkFlat"),
                    "inconclusive: the times have too few digits");
    assert_string_equal(verdict_of(&run, "BenchmarkFar"), "slower: ");
    g_autoptr(Record) record = saved();
    assert_int_equal(rounds_of(record, 1, "BenchmarkFlat")->len, 10);
    g_auto(Run) again =
        run_shell("cd '%s'; $ABBA compare out/samples.log --format json", directory);
    assert_string_equal(again.out, run.out);
}

static void a_name_that_comes_and_goes_is_paired_by_round(void **state) {
    (void)state;
    g_auto(Run) run =
        pair(COUNTED("a") ROW("Firm", "900.0") ROW("X", "${n}00.0"),
             COUNTED("b") ROW("Firm", "900.0") "[ $((n % 2)) = 1 ] || " ROW("X", "${n}00.0"),
             "--out out");
    assert_string_equal(verdict_of(&run, "BenchmarkX"), "same: ");
    assert_contains(run.out, "the after side timed it in only 5 of 10 rounds");
    g_autoptr(Record) record = saved();
    assert_close(g_array_index(rounds_of(record, 0, "BenchmarkX"), Sample, 0).ns, 200, 1e-9);
}

static void a_name_that_stops_coming_does_not_outlast_the_limit(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("Firm", "900.0") ROW("X", "900.0"),
                           COUNTED("b") ROW("Firm", "900.0") "[ $n != 1 ] || " ROW("X", "900.0"),
                           "--rounds 7 >/dev/null; wc -l <b");
    assert_string_equal(run.out, "7\n");
}

static void the_header_on_standard_error_is_the_configuration(void **state) {
    (void)state;
    const char *release = "echo 'Run on (2 X 3000 MHz CPU s)' >&2; echo 'BM_x 1000 ns 1000 ns 50'";
    g_autofree char *debug = g_strconcat(
        "echo '***WARNING*** Library was built as DEBUG. Timings may be affected.' >&2; ", release,
        NULL);
    g_auto(Run) run = pair(release, debug, "");
    assert_status(run, 4);
    assert_contains(run.out, "only the after side's Google Benchmark library calls itself a debug");
    g_auto(Run) both = pair(debug, debug, "");
    assert_status(both, 0);
    assert_lacks(both.out, "debug build");
    g_auto(Run) meant = pair(release, debug, "--vary library_build_type");
    assert_status(meant, 0);
}

static void a_program_cannot_set_the_margin(void **state) {
    (void)state;
    g_auto(Run) run =
        pair("echo margin: 9; " ROW("X", "1000.0"), "echo margin: 9; " ROW("X", "1200.0"), "");
    assert_status(run, 1);
}

/* Each run of it adds a line with its arguments to `calls`. */
static Run with_script(const char *arguments) {
    const char *script = scratch_file("script", "echo \"$@\" >>calls; " ROW("A", "100.00")
                                                    ROW("B", "200.00") ROW("C", "300.00"));
    return run_shell("cd \"$(mktemp -d -p '%s')\"; script='sh %s'; %s", scratch_path(""), script,
                     arguments);
}

#define SCRIPTS "$ABBA perf --before-exec \"$script\" --after-exec \"$script\" "

static void an_unknown_program_runs_once_a_round_as_it_was_given(void **state) {
    (void)state;
    g_auto(Run) run = with_script(SCRIPTS "--rounds 2 >/dev/null; cat calls");
    assert_string_equal(run.out, "\n\n\n\n");
    g_auto(Run) dry = with_script(SCRIPTS "--dry-run --filter '*B'; cat calls");
    assert_string_equal(dry.out, "BenchmarkB\n\n\n");
}

static void one_program_is_recorded(void **state) {
    (void)state;
    g_auto(Run) run = with_script("$ABBA run --exec \"$script\" --rounds 3 -o log >/dev/null && "
                                  "grep -c 'B 1000 200 ns/op' log; wc -l <calls");
    assert_string_equal(run.out, "3\n3\n");
}

static void shards_of_whole_runs_merge_into_the_whole(void **state) {
    (void)state;
    g_auto(Run) run =
        with_script("for i in 1 2; do " SCRIPTS "--rounds 5 --shard $i/2 --out $i >&2; done; "
                    "cat 1/samples.log 2/samples.log | grep -c ^Benchmark; wc -l <calls; "
                    "$ABBA merge 1/samples.log 2/samples.log");
    assert_status(run, 0);
    assert_true(g_str_has_prefix(run.out, "30\n20\n"));
    assert_contains(run.out, "3 same");
}

/* The program takes its time from a file of its own revision. */
static void whole_runs_bisect_in_each_revisions_directory(void **state) {
    (void)state;
    use_own_git_config();
    g_auto(Run) run = with_script(
        "git init -q; printf 'build = true\\nrun = sh bench\\n' >abba.conf; "
        "echo 'echo BenchmarkX 9 $(($(cat ns) * ${SCALE:-1})).00 ns/op' >bench; "
        "for step in a:100 b:100 planted:150 d:150; do echo ${step#*:} >ns; echo $step >step; "
        "git add -A; git commit -qm ${step%:*}; git tag ${step%:*}; done; "
        "$ABBA bisect a d --format json | grep -c \"\\\"to\\\": \\\"$(git rev-parse planted)\"; "
        "$ABBA perf --before d --after d --after-var SCALE=3 --format json");
    assert_true(g_str_has_prefix(run.out, "1\n"));
    assert_contains(run.out, "\"slower\"");
}

static void results_may_come_on_standard_error(void **state) {
    (void)state;
    g_auto(Run) run =
        pair("echo starting; echo BenchmarkX 10 1000.0 ns/op >&2", ROW("X", "500.0"), "");
    assert_string_equal(verdict_of(&run, "BenchmarkX"), "faster: ");
}

static void an_errored_row_fails_its_case_alone(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("X", "1000.0") ROW("Y", "1000.0"),
                           ROW("X", "1000.0") "echo '--- FAIL: BenchmarkY'; exit 1", "");
    assert_status(run, 3);
    assert_string_equal(verdict_of(&run, "BenchmarkX"), "same: ");
    assert_contains(verdict_of(&run, "BenchmarkY"), "failed: after: ");
}

static void a_program_that_goes_wrong_fails_every_case(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"ulimit -c 0; kill -SEGV $$", "crashed (Segmentation fault)"},
        {ROW("X", "1.0") "echo no memory >&2; exit 7", "exited with 7, after printing: no memory"},
        {COUNTED("b") "[ $n = 3 ] || " ROW("X", "1.0"), "printed no results"},
        {"yes", "printed more than 64 MiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(Run) run = pair(ROW("X", "1000.0") ROW("Y", "1000.0"), faults[i][0], "");
        assert_status(run, 3);
        assert_contains(verdict_of(&run, "BenchmarkX"), faults[i][1]);
        assert_contains(verdict_of(&run, "BenchmarkY"), "failed: after: ");
    }
}

static void a_hang_is_ended_with_its_whole_group(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("X", "1.0"), HANG, "--timeout 1; echo exit $?; " SAY_IF_GONE);
    assert_contains(run.out, "timed out: no exit within 1 s");
    assert_contains(run.out, "exit 3\ngone\n");
}

static void a_process_left_behind_holds_nothing_up(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("X", "1.0"), "sleep 600 & echo $! >pid; " ROW("X", "1.0"),
                           "--rounds 1; echo exit $?; " SAY_IF_GONE);
    assert_contains(run.out, "exit 0\ngone\n");
}

static void an_interrupt_keeps_the_finished_rounds(void **state) {
    (void)state;
    g_auto(Run) run =
        pair(ROW("X", "1000.0"), COUNTED("b") "if [ $n = 3 ]; then " HANG "fi; " ROW("X", "1000.0"),
             "--out out & " UNTIL_HANGING "kill -INT $!; wait $!; echo exit $?; " SAY_IF_GONE);
    assert_contains(run.out, "exit 130\ngone\n");
    g_autoptr(Record) record = saved();
    assert_int_equal(rounds_of(record, 0, "BenchmarkX")->len, 2);
    assert_true(warnings_have(record->warnings, "interrupted"));
}

static void a_kill_of_the_tool_takes_the_program(void **state) {
    (void)state;
    g_auto(Run) run = pair(HANG, HANG, "& " UNTIL_HANGING "kill -KILL $!; " SAY_IF_GONE);
    assert_string_equal(run.out, "gone\n");
}

static void the_budget_still_allows_one_round(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("X", "1000.0"), ROW("X", "1050.0"), "--budget 0.000001");
    assert_contains(verdict_of(&run, "BenchmarkX"), "inconclusive: one round");
}

static void a_large_loss_outlasts_the_budget_or_is_warned_of(void **state) {
    (void)state;
    g_auto(Run) run = pair(ROW("X", "1000.0"), ROW("X", "3000.0"), "--budget 0.000001");
    assert_status(run, 1);
    g_auto(Run) limited = pair(ROW("X", "1000.0"), ROW("X", "3000.0"), "--rounds 1");
    assert_status(limited, 0);
    assert_contains(limited.out, "\"unconfirmed\"");
}

/* The first round stops abba for longer than the budget. */
static void stopped_time_does_not_count(void **state) {
    (void)state;
    g_auto(Run) run = pair(
        ROW("X", "1000.0"),
        COUNTED("b") "if [ $n = 1 ]; then kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; fi; " ROW(
            "X", "1000.0"),
        "--budget 2 --rounds 2 >/dev/null; wc -l <b");
    assert_string_equal(run.out, "2\n");
}

static void names_can_be_renamed_and_filtered(void **state) {
    (void)state;
    g_auto(Run) run =
        pair(ROW("Old", "1000.0") ROW("Other", "1000.0"),
             ROW("New", "500.0") ROW("Other", "9000.0"), "--rename Old=New --filter '*New'");
    assert_status(run, 0);
    assert_string_equal(verdict_of(&run, "BenchmarkNew"), "faster: ");
    assert_lacks(run.out, "\"name\": \"BenchmarkOther");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const mistakes[][3] = {
        {"./absent", "", "--after-exec './absent' exited with 127"},
        {"true", "", "printed no results"},
        {"echo hello", "", "printed nothing that abba can read"},
        {"echo Before:; " ROW("X", "1") "echo After:; " ROW("X", "2"), "", "a command is one side"},
        {ROW("Y", "1"), "", "no names in common"},
        {ROW("X", "1"), "--filter 'Z*'", "no name matches --filter"},
        {ROW("X", "1"), "quick", "programs take no suite"},
        {ROW("X", "1"), "--threads 2", "--threads applies to kernels"},
        {ROW("X", "1"), "--cold", "--cold applies to kernels"},
        {ROW("X", "1"), "--before main", "do not apply"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_auto(Run) run = pair(ROW("X", "1"), mistakes[i][0], mistakes[i][1]);
        assert_status(run, 2);
        assert_contains(run.err, mistakes[i][2]);
    }
    g_auto(Run) both = pair("exit 5", "exit 6", "");
    assert_status(both, 2);
    assert_contains(both.err, "before: exited with 5\n  after: exited with 6");
    g_auto(Run) lone = run_shell("$ABBA perf --before-exec true");
    assert_status(lone, 2);
    assert_contains(lone.err, "go together");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gets_its_verdict_and_the_log_repeats_it),
        cmocka_unit_test(the_order_is_balanced_and_follows_the_seed),
        cmocka_unit_test(a_gain_from_running_second_is_no_change),
        cmocka_unit_test(repetitions_in_one_run_are_one_round),
        cmocka_unit_test(other_values_ride_along_and_do_not_gate),
        cmocka_unit_test(coarse_digits_give_no_verdict),
        cmocka_unit_test(a_name_that_comes_and_goes_is_paired_by_round),
        cmocka_unit_test(a_name_that_stops_coming_does_not_outlast_the_limit),
        cmocka_unit_test(the_header_on_standard_error_is_the_configuration),
        cmocka_unit_test(a_program_cannot_set_the_margin),
        cmocka_unit_test(an_unknown_program_runs_once_a_round_as_it_was_given),
        cmocka_unit_test(one_program_is_recorded),
        cmocka_unit_test(shards_of_whole_runs_merge_into_the_whole),
        cmocka_unit_test(whole_runs_bisect_in_each_revisions_directory),
        cmocka_unit_test(results_may_come_on_standard_error),
        cmocka_unit_test(an_errored_row_fails_its_case_alone),
        cmocka_unit_test(a_program_that_goes_wrong_fails_every_case),
        cmocka_unit_test(a_hang_is_ended_with_its_whole_group),
        cmocka_unit_test(a_process_left_behind_holds_nothing_up),
        cmocka_unit_test(an_interrupt_keeps_the_finished_rounds),
        cmocka_unit_test(a_kill_of_the_tool_takes_the_program),
        cmocka_unit_test(the_budget_still_allows_one_round),
        cmocka_unit_test(a_large_loss_outlasts_the_budget_or_is_warned_of),
        cmocka_unit_test(stopped_time_does_not_count),
        cmocka_unit_test(names_can_be_renamed_and_filtered),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
