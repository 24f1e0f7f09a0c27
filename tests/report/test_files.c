/* The files that --out writes, and the figures among them. */
#include "log/log.h"
#include "report/write/numbers.h"
#include "support/records.h"
#include "support/test.h"

#define REPORTS "report.html report.json report.md\n"
#define ALL_FILES "distribution.png distribution.svg forest.png forest.svg junit.xml " REPORTS

static void need_gnuplot(void) {
    if (!have_program("gnuplot", "the figures"))
        _skip(__FILE__, __LINE__);
}

/* Compares the record into the scratch directory `out`, after the shell's `prefix`. */
static Run report(const Record *record, const char *prefix, const char *out) {
    assert_true(log_write(record, scratch_path("input.log"), NULL));
    return run_shell("%s \"$ABBA\" compare %s --out %s", prefix, scratch_path("input.log"),
                     scratch_path(out));
}

static void assert_files(const char *out, const char *expected) {
    g_auto(Run) listing = run_shell("LC_ALL=C ls -A %s | paste -sd' ' -", scratch_path(out));
    assert_string_equal(listing.out, expected);
}

static guint occurrences(const char *text, const char *part) {
    guint count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void figures_show_each_round_and_keep_names_literal(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "`echo ran` \"a\" 'b' $c", 1.5, 1.5, 10);
    add_rounds(record, "x_1^2 {y} <z>&%d\\n\n@m", 1, 1, 5);
    g_auto(Run) run = report(record, "", "literal");
    assert_status(run, 1);
    assert_string_equal(run.err, "");
    assert_files("literal", ALL_FILES);

    g_autofree char *forest = read_file(scratch_path("literal/forest.svg"));
    assert_contains(forest, ">`echo ran` \"a\" 'b' $c takes 50.0% more time<");
    assert_contains(forest, ">x_1^2 {y} &lt;z>&amp;%d\\n\\x0a@m<");
    g_autofree char *distribution = read_file(scratch_path("literal/distribution.svg"));
    assert_contains(distribution, "all 10 rounds before beat all 10 after");
    assert_int_equal(occurrences(distribution, "#gpPt5' transform"), 15);
    assert_int_equal(occurrences(distribution, "#gpPt12' transform"), 15);
    assert_int_equal(occurrences(distribution, "#gpPt6' transform"),
                     15 + 15); /* pairs, and before's backing */
    g_autofree char *png = read_file(scratch_path("literal/forest.png"));
    assert_memory_equal(png, "\x89PNG", 4);
}

/* XML allows "]]>" only as the end of a CDATA section. */
static void a_name_cannot_end_a_section_of_a_figure(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "f<a[b[0]]>", 1.5, 1.5, 5);
    g_auto(Run) run = report(record, "", "sections");
    assert_status(run, 1);
    g_autofree char *forest = read_file(scratch_path("sections/forest.svg"));
    assert_contains(forest, "a[b[0]]");
    assert_int_equal(occurrences(forest, "]]>"), occurrences(forest, "<![CDATA["));
}

static void a_png_has_one_mark_for_any_letter_that_its_font_may_lack(void **state) {
    (void)state;
    need_gnuplot();
    static const char *const names[][2] = {{"é日本🚀", "rare"}, {"é\ufffd\ufffd\ufffd", "marks"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Record) record = two_sides(true);
        add_rounds(record, names[i][0], 1.5, 1.5, 5);
        g_auto(Run) run = report(record, "", names[i][1]);
        assert_string_equal(run.err, "");
    }
    g_auto(Run) same =
        run_shell("cmp %s %s", scratch_path("rare/forest.png"), scratch_path("marks/forest.png"));
    assert_status(same, 0);
    g_autofree char *forest = read_file(scratch_path("rare/forest.svg"));
    assert_contains(forest, names[0][0]);
}

static void a_failed_cell_has_the_colour_of_its_key(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(true);
    for (int i = 0; i < 9; i++) {
        Benchmark *after =
            add_rounds(record, format_text("f/m=%d/n=%d", i / 3 + 1, i % 3 + 1).text, 1, 1, 5);
        if (!i)
            benchmark_end(after, OUTCOME_FAILED, "wrong");
    }
    g_auto(Run) run = report(record, "", "cells");
    assert_status(run, 3);
    g_autofree char *map = read_file(scratch_path("cells/heatmap.svg"));
    assert_int_equal(occurrences(map, "fill = 'rgb(204, 149, 190)'"), 2);
}

static void figures_come_with_nothing_to_plot(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(true);
    benchmark_end(add_rounds(record, "case", 1, 1, 0), OUTCOME_FAILED, "crashed");
    g_auto(Run) run = report(record, "", "empty");
    assert_status(run, 3);
    assert_files("empty", ALL_FILES);
}

static void figures_come_for_extreme_times(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(false);
    for (int i = 0; i < 18; i++) {
        add_times(record, BEFORE, format_text("case %d", i).text, 1, 1 + i % 2);
        add_times(record, AFTER, format_text("case %d", i).text, i ? i : 1e15, 1);
        add_times(record, AFTER, format_text("case %d", i).text, 0.5, i % 3);
    }
    g_auto(Run) run = report(record, "", "extreme");
    assert_string_equal(run.err, "");
    assert_files("extreme", ALL_FILES);
}

/* The height is the second number of a PNG's first chunk. */
static char *short_figure(const char *out, const char *name) {
    g_autofree char *png = read_file(scratch_path(format_text("%s/%s.png", out, name).text));
    guint32 height = 0;
    memcpy(&height, png + 20, sizeof height);
    assert_in_range(GUINT32_FROM_BE(height), 1, 2000);
    char *svg = read_file(scratch_path(format_text("%s/%s.svg", out, name).text));
    assert_int_equal(2 * strtol(strstr(svg, "height=\"") + 8, NULL, 10), GUINT32_FROM_BE(height));
    return svg;
}

static void figures_of_many_cases_show_the_worst_and_the_best(void **state) {
    (void)state;
    need_gnuplot();
    g_autoptr(Record) record = two_sides(true);
    for (int side = 0; side < 2; side++) {
        side_set(record_side(record, side), "threads", side ? "2" : "1");
        side_set(record_side(record, side), "vary", "threads");
        side_set(record_side(record, side), "caches", "L1 1 KiB, L2 1024 KiB");
    }
    for (int i = 0; i < 300; i++) {
        double ratio = i == 290 ? 3 : i == 280 ? 0.25 : i % 2 ? 1.2 : 1;
        int n = 16 << i % 5 * 2;
        Text name = format_text("op%d/n=%d/k=%d", i / 10, n, i / 5 % 2);
        add_rounds(record, name.text, ratio, ratio, 5)->bytes = n;
    }
    g_auto(Run) run = report(record, "", "many");
    assert_string_equal(run.err, "");
    static const char *const figures[][3] = {
        {"forest", "The 36 worst and best of 300 cases. Not shown: 116 slower, 148 same.",
         "+200.0%"},
        {"distribution", "The 17 worst and best of 300 cases.", "change within each round"},
        {"speedup", "the 15 worst and best of 300 cases", "×"},
        {"sweep", "the 8 worst and best of 60 sweeps", ">L1 1 KiB<"},
        {"heatmap", "the 10 worst and best of 30 grids", ">L1<"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *svg = short_figure("many", figures[i][0]);
        const char *parts[] = {figures[i][1], figures[i][2], ">op29/n=", ">op28/n="};
        for (size_t k = 0; k < G_N_ELEMENTS(parts); k++)
            assert_contains(svg, parts[k]);
    }
    g_auto(Run) show =
        run_shell("\"$ABBA\" show %s --out %s", scratch_path("input.log"), scratch_path("many"));
    assert_status(show, 0);
    g_autofree char *scaling = short_figure("many", "scaling");
    assert_contains(scaling, "12 of 60 families");
    g_autofree char *page = read_file(scratch_path("many/report.html"));
    assert_contains(page, "151 of 300 cases are slower");
}

static void show_plots_each_family(void **state) {
    (void)state;
    need_gnuplot();
    const char *log = scratch_file("sizes.txt", "BenchmarkCopy/1K 10 100 ns/op 10240 MB/s\n"
                                                "BenchmarkCopy/1M 10 2e5 ns/op 5242 MB/s\n"
                                                "BenchmarkSort/10 10 50 ns/op\n"
                                                "BenchmarkSort/20 10 120 ns/op\n");
    g_auto(Run) run = run_shell("\"$ABBA\" show %s --out %s", log, scratch_path("sizes"));
    assert_status(run, 0);
    assert_files("sizes", "overview.html overview.json overview.md report.html report.json "
                          "report.md scaling.png scaling.svg\n");
    g_autofree char *figure = read_file(scratch_path("sizes/scaling.svg"));
    assert_contains(figure, ">BenchmarkCopy/N<");
    assert_contains(figure, ">BenchmarkSort/N<");
    assert_contains(figure, ">10.0 GB/s<");
    assert_contains(figure, "only sizes N above 0");
}

static void without_gnuplot_the_verdict_comes_and_old_figures_go(void **state) {
    (void)state;
    const char *broken =
        scratch_file("bin/gnuplot", "#!/bin/sh\necho half\necho no fonts >&2\nexit 1\n");
    g_auto(Run) made = run_shell("chmod +x %s", broken);
    assert_status(made, 0);
    const char *paths[] = {scratch_path("nowhere"), scratch_path("bin")};
    const char *notes[] = {"gnuplot is not installed", "gnuplot failed: no fonts"};
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, "case", 1.5, 1.5, 5);
    for (int i = 0; i < 2; i++) {
        scratch_file("bare/forest.svg", "old");
        scratch_file("bare/speedup.png", "old");
        scratch_file("bare/notes.txt", "the user's own");
        g_autofree char *prefix = g_strconcat("PATH=", paths[i], NULL);
        g_auto(Run) run = report(record, prefix, "bare");
        assert_status(run, 1);
        assert_contains(run.out, "slower");
        assert_contains(run.err, notes[i]);
        assert_files("bare", "junit.xml notes.txt " REPORTS);
    }
}

/* A limit on file size stands in for the full disk. */
static void a_failed_write_leaves_the_old_report_whole(void **state) {
    (void)state;
    scratch_file("full/report.md", "old report");
    scratch_file("full/forest.svg", "old figure");
    g_autoptr(Record) record = two_sides(true);
    for (int i = 0; i < 10; i++)
        add_rounds(record, format_text("case%d", i).text, 1, 1, 5);
    g_auto(Run) run = report(record, "trap '' XFSZ; ulimit -f 2; PATH=", "full");
    assert_status(run, 2);
    assert_contains(run.out, "10 same");
    assert_contains(run.err, ": File too large");
    assert_files("full", "forest.svg report.md\n");
    g_autofree char *old = read_file(scratch_path("full/report.md"));
    assert_string_equal(old, "old report");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_show_each_round_and_keep_names_literal),
        cmocka_unit_test(a_name_cannot_end_a_section_of_a_figure),
        cmocka_unit_test(a_png_has_one_mark_for_any_letter_that_its_font_may_lack),
        cmocka_unit_test(a_failed_cell_has_the_colour_of_its_key),
        cmocka_unit_test(figures_come_with_nothing_to_plot),
        cmocka_unit_test(figures_come_for_extreme_times),
        cmocka_unit_test(figures_of_many_cases_show_the_worst_and_the_best),
        cmocka_unit_test(show_plots_each_family),
        cmocka_unit_test(without_gnuplot_the_verdict_comes_and_old_figures_go),
        cmocka_unit_test(a_failed_write_leaves_the_old_report_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
