/* `abba compare` and `abba show`, through golden files and exit statuses. */
#include "log/log.h"
#include "support/records.h"
#include "support/test.h"

static const char *save(Record *record) {
    assert_true(log_write(record, scratch_path("input.log"), NULL));
    record_free(record);
    return scratch_path("input.log");
}

static void assert_report(const char *command, const char *log, const char *format, int status,
                          const char *golden) {
    g_auto(Run) run =
        run_shell("PATH=\"${ABBA%%/*}\" abba %s - --format %s <%s", command, format, log);
    assert_status(run, status);
    assert_string_equal(run.err, "");
    g_autofree char *path = g_build_filename("tests/cli/golden", golden, NULL);
    assert_golden(run.out, path);
}

static void set_both(Record *record, const char *key, const char *before, const char *after) {
    side_set(record_side(record, BEFORE), key, before);
    side_set(record_side(record, AFTER), key, after);
}

static void a_paired_run(void **state) {
    (void)state;
    Record *record = two_sides(true);
    set_both(record, "source", "baselines/quick.log", "working tree");
    set_both(record, "threads", "2", "2");
    set_both(record, "seed", "7", "7");
    set_both(record, "flags", "-O2", "-O3");
    set_both(record, "vary", "flags", "flags");
    add_rounds(record, "copy/n=64", 1, 1, 5)->bytes = 512;
    add_rounds(record, "multiply/n=64", 0.4, 0.4, 5)->flops = 5e4;
    add_rounds(record, "resize/n=10/h=499/w=499/c=6/oh=250/ow=250/mode=half_pixel", 1.1, 1.1, 10);
    add_rounds(record, "sum/n=64", 1.012, 1.012, 2);
    benchmark_end(add_rounds(record, "pad/n=64", 1, 1, 0), OUTCOME_FAILED, "out[3] is 1, not 0");
    benchmark_end(add_rounds(record, "huge/n=1", 1, 1, 0), OUTCOME_SKIPPED, "needs 80 GB");
    side_find(record_side(record, BEFORE), "copy/n=64")->stored_ns = 1100;
    const char *log = save(record);
    assert_report("compare", log, "text", 3, "paired.txt");
    assert_report("compare", log, "markdown", 3, "paired.md");
    assert_report("compare", log, "junit", 3, "paired.xml");
    assert_report("show", log, "text", 0, "show.txt");
}

static void a_pasted_table(void **state) {
    (void)state;
    const char *log = scratch_file("pasted.txt", "Before\n"
                                                 "cpu: Small\n"
                                                 "BenchmarkCopy 100 1000 ns/op 500 MB/s\n"
                                                 "BenchmarkCopy 100 1002 ns/op 499 MB/s\n"
                                                 "BenchmarkCopy 100 1004 ns/op 498 MB/s\n"
                                                 "BenchmarkGone 100 0.05 ns/op\n"
                                                 "After\n"
                                                 "cpu: Large\n"
                                                 "BenchmarkCopy 100 1250 ns/op 400 MB/s\n"
                                                 "BenchmarkCopy 100 1253 ns/op 399 MB/s\n"
                                                 "BenchmarkCopy 100 1256 ns/op 398 MB/s\n");
    assert_report("compare", log, "text", 4, "unpaired.txt");
    assert_report("compare", log, "junit", 4, "unpaired.xml");
    assert_report("show", log, "markdown", 0, "show.md");
    g_auto(Run) varied = run_shell("\"$ABBA\" compare %s --vary cpu", log);
    assert_status(varied, 1);
}

/* Single samples keep the last digits of the numbers free of any library's rounding. */
static void the_json_schema(void **state) {
    (void)state;
    Record *record = two_sides(false);
    set_both(record, "date", "Monday", "Friday");
    add_times(record, BEFORE, "copy", 100, 1);
    add_times(record, AFTER, "copy", 100, 1)->bytes = 50;
    add_times(record, AFTER, "empty", 0.0625, 1);
    const char *log = save(record);
    assert_report("compare", log, "json", 0, "compare.json");
    assert_report("show", log, "json", 0, "show.json");
}

/* Each letter adds something: Same, sLower, Gain, Inconclusive, Removed, Failed, sKipped, or
 * a difference in Configuration. */
static const char *log_with(const char *letters) {
    Record *record = two_sides(true);
    for (; *letters; letters++) {
        char name[] = {*letters, 0};
        double ratio = *letters == 'L' ? 1.5 : *letters == 'G' ? 0.5 : 1;
        if (*letters == 'C')
            set_both(record, "threads", "1", "2");
        else if (*letters == 'R')
            add_times(record, BEFORE, name, 100, 5);
        else if (*letters == 'F' || *letters == 'K')
            benchmark_end(add_rounds(record, name, 1, 1, 0),
                          *letters == 'F' ? OUTCOME_FAILED : OUTCOME_SKIPPED, "a reason");
        else
            add_rounds(record, name, ratio, ratio, *letters == 'I' ? 1 : 5);
    }
    return save(record);
}

/* A server that reads only the XML, or a person who reads only the page, sees the same gate. */
static void assert_gate_shown(const char *log, const char *flags, int status) {
    g_auto(Run) junit = run_shell("\"$ABBA\" compare %s %s --format junit", log, flags);
    g_auto(Run) page = run_shell("\"$ABBA\" compare %s %s --format html", log, flags);
    assert_status(junit, status);
    assert_status(page, status);
    assert_int_equal(strstr(junit.out, "<failure ") || strstr(junit.out, "<error "), status != 0);
    assert_int_equal(strstr(junit.out, "<error ") != NULL, status > 1);
    g_autofree char *failure = g_strdup_printf("The gate fails: exit %d.", status);
    assert_contains(page.out, status ? failure : "The gate passes.");
}

static void the_first_status_that_applies(void **state) {
    (void)state;
    const struct {
        const char *letters;
        int plain, strict;
    } cases[] = {
        {"SGK", 0, 0}, {"SI", 0, 1}, {"SR", 0, 1}, {"GL", 1, 1}, {"LC", 4, 4},
        {"LCF", 3, 3}, {"KF", 3, 3}, {"K", 2, 2},  {"KC", 2, 2}, {"C", 4, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *log = log_with(cases[i].letters);
        g_auto(Run) plain = run_shell("\"$ABBA\" compare %s", log);
        g_auto(Run) strict = run_shell("\"$ABBA\" compare %s --strict", log);
        g_auto(Run) shown = run_shell("\"$ABBA\" show %s", log);
        assert_status(plain, cases[i].plain);
        assert_status(strict, cases[i].strict);
        assert_status(shown, 0);
        assert_string_not_equal(plain.out, "");
        assert_gate_shown(log, "", cases[i].plain);
        assert_gate_shown(log, "--strict", cases[i].strict);
    }
}

static void a_summary_has_no_gate_to_show(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("\"$ABBA\" show %s --format junit", log_with("S"));
    assert_status(run, 2);
    assert_contains(run.err, "unknown format 'junit'; known: text, markdown, json, html\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paired_run),
        cmocka_unit_test(a_pasted_table),
        cmocka_unit_test(the_json_schema),
        cmocka_unit_test(the_first_status_that_applies),
        cmocka_unit_test(a_summary_has_no_gate_to_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
