/* Patterns over sweeps, the notes in rows, and the interval of a mean. */
#include "report/comparison/patterns.h"
#include "report/write/notes.h"
#include "report/write/phrases.h"
#include "support/records.h"
#include "support/test.h"

#include <math.h>

/* A letter gives a case its verdict: slower (S more so), faster, same (=), inconclusive, failed. */
static void add_case(Record *record, const char *name, char letter) {
    double ratio = letter == 's' ? 1.08 : letter == 'S' ? 1.12 : letter == 'f' ? 0.8 : 1;
    Benchmark *after = add_rounds(record, name, ratio, ratio, letter == '?' ? 1 : 10);
    if (letter == '!')
        benchmark_end(after, OUTCOME_FAILED, "wrong");
}

/* The report's pattern lines, without their label. The caller frees them. */
static char *patterns_of(const Record *record) {
    g_autoptr(Comparison) comparison = judged(record);
    Document document = document_begin(false);
    list_patterns(&document, comparison);
    g_autofree char *text = document_end(&document);
    GString *lines = g_string_new(g_strchomp(text));
    g_string_replace(lines, "pattern: ", "", 0);
    return g_string_free(lines, FALSE);
}

/* n doubles from 1 along a row. Spaces part the rows of a grid, along which k doubles from 1. */
static Record *sweep_of(const char *letters) {
    Record *record = two_sides(true);
    for (int i = 0, n = 1, k = 1; letters[i]; i++) {
        if (letters[i] != ' ')
            add_case(record,
                     format_text(strchr(letters, ' ') ? "op/n=%d/k=%d" : "op/n=%d", n, k).text,
                     letters[i]);
        k *= letters[i] == ' ' ? 2 : 1;
        n = letters[i] == ' ' ? 1 : 2 * n;
    }
    return record;
}

static void patterns_read_well(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"==sS", "op/n=*: slower for n ≥ 4, by 8.0 to 12.0%; the same below"},
        {"ff==", "op/n=*: faster for n ≤ 2, by 20.0%; the same above"},
        {"=s==", "op/n=*: slower for n = 2, by 8.0%; the same elsewhere"},
        {"=ss=", "op/n=*: slower for 2 ≤ n ≤ 4, by 8.0%; the same elsewhere"},
        {"sss", "op/n=*: slower in all 3 cases, by 8.0%"},
        {"=?ss", "op/n=*: slower for n ≥ 4, by 8.0%; below, 1 inconclusive, 1 same"},
        {"f=s",
         "op/n=*: slower for n ≥ 4, by 8.0%; faster for n ≤ 1, by 20.0%; the same elsewhere"},
        {"f=fs", "op/n=*: slower for n ≥ 8, by 8.0%; below, 2 faster, 1 same"},
        {"==ss ==ss", "op/n=*/k=*: slower for n ≥ 4, by 8.0%; the same below"},
        {"=== sss", "op/n=*/k=*: slower for k ≥ 2, by 8.0%; the same below"},
        {"=== =ss", "op/n=*/k=*: slower for n ≥ 2 and k ≥ 2, by 8.0%; the same elsewhere"},
        {"===s ==ss =sss", "op/n=*/k=*: slower for n × k ≥ 8, by 8.0%; the same below"},
        {"s=s= ===s", "op/n=*/k=2: slower for n ≥ 8, by 8.0%; the same below"},
        {"====", ""},
        {"=s", ""},
        {"s=s=", ""},
        {"=s?s", ""},
        {"=s!s", ""},
        {"??ss", ""},
        {"s=sf", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Record) record = sweep_of(cases[i][0]);
        g_autofree char *actual = patterns_of(record);
        assert_string_equal(actual, cases[i][1]);
    }
}

/* Reads a clause such as "slower for 2 ≤ n ≤ 4 and k = 1" as a person would. */
static bool covers(const char *clause, double n, double k) {
    g_autoptr(GRegex) bounds = g_regex_new("(?:(\\d+) ≤ )?(n × k|n|k) (≥|≤|=) (\\d+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool within = true;
    for (g_regex_match(bounds, clause, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        double value = parts[2][1]        ? n * k
                       : *parts[2] == 'n' ? n
                                          : k,
               bound = strtod(parts[4], NULL);
        within &= value >= strtod(parts[1], NULL) &&
                  (g_str_equal(parts[3], "≥") || value <= bound) &&
                  (g_str_equal(parts[3], "≤") || value >= bound);
    }
    return within;
}

static void assert_true_of_each_case(const Sweep *sweep, const char *sentence) {
    g_auto(GStrv) clauses = g_strsplit(sentence, "; ", -1);
    for (guint i = 0; i < sweep->points->len; i++) {
        const Result *result = sweep_point(sweep, i)->result;
        double n = strtod(strstr(result->name, "n=") + 2, NULL),
               k = strtod(strstr(result->name, "k=") + 2, NULL);
        const char *verdict = verdict_name(result->verdict);
        bool told = false;
        for (char **clause = clauses; *clause; clause++) {
            bool flag = g_str_has_prefix(*clause, "slower") || g_str_has_prefix(*clause, "faster");
            if (flag ? covers(*clause, n, k) != g_str_has_prefix(*clause, verdict)
                     : !told && !strstr(*clause, verdict))
                fail_msg("'%s' is untrue of %s, which is %s", sentence, result->name, verdict);
            told |= !flag || covers(*clause, n, k);
        }
        assert_true(told);
    }
}

static void a_stated_pattern_is_true_of_every_verdict(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint stated[2] = {0};
    for (int trial = 0; trial < 400; trial++) {
        char letters[] = "==== ==== ====";
        int edge = g_rand_int_range(random, 0, 6), slope = g_rand_int_range(random, -1, 2);
        for (int i = 0; letters[i]; i++) {
            int place = i % 5 + slope * (i / 5), odd = g_rand_int_range(random, 0, 40);
            if (letters[i] != ' ')
                letters[i] = "sf=?!"[odd < 5 ? odd : place >= edge ? trial % 2 : 2];
        }
        g_autoptr(Record) record = sweep_of(letters);
        g_autoptr(Comparison) comparison = judged(record);
        g_autoptr(GPtrArray) sweeps = find_sweeps(comparison);
        for (guint i = 0; i < sweeps->len; i++) {
            const Sweep *sweep = sweeps->pdata[i];
            g_autofree char *sentence = phrase_sweep(sweep);
            if (!strstr(sentence, ", by "))
                continue;
            assert_true_of_each_case(sweep, sentence);
            stated[sweep->parameters[AXIS_Y] != NULL]++;
        }
    }
    assert_true(stated[0] > 300 && stated[1] > 50);
}

static void parameters_are_read_as_tools_write_them(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"Copy/1M-8", "Copy/512-8", "Copy/4K-8", "Copy/N-8: slower for N ≥ 1M,"},
        {"BM_f/size:100", "BM_f/size:9", "BM_f/size:10", "BM_f/size:*: slower for size ≥ 100,"},
        {"test[1e6]", "test[10]", "test[2000]", "test[N]: slower for N ≥ 1e6,"},
        {"f/a=-1.5", "f/a=0", "f/a=-1", "f/a=*: slower for a ≤ -1.5,"},
        {"f/64x64", "f/8x8", "f/16x16", "f/Nx*: slower for N ≥ 64,"},
        {"f/3.10", "f/3.9", "f/3.8", "f/N: slower for N ≥ 3.10,"},
        {"f/v=3.11", "f/v=3.9", "f/v=2.7", "f/v=*: slower for v ≥ 3.11,"},
        {"f/3.11", "f/3.9", "f/3.8", ""},
        {"f/p=0.5", "f/p=0.25", "f/p=0.1", "f/p=*: slower for p ≥ 0.5,"},
        {"f/n=100_000", "f/n=2_500", "f/n=900", "f/n=*: slower for n ≥ 100_000,"},
        {"f/1_000_000", "f/2_000", "f/900", "f/N: slower for N ≥ 1_000_000,"},
        {"f_10_499_499", "f_9_499_499", "f_8_499_499", "f_N_499_499: slower for N ≥ 10,"},
        {"f/m=0x100", "f/m=0xff", "f/m=0x80", "f/m=*: slower for m ≥ 0x100,"},
        {"f/2 MiB", "f/512 KiB", "f/600 B", "f/N: slower for N ≥ 2 MiB,"},
        {"f/1K", "f/1024", "f/8", ""},
        {"f/v1.10.0", "f/v1.9.0", "f/v1.8.0", ""},
        {"f/n=4", "g/n=2", "h/n=1", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Record) record = two_sides(true);
        for (int k = 0; k < 3; k++)
            add_case(record, cases[i][k], k ? '=' : 's');
        g_autofree char *actual = patterns_of(record);
        char *sizes = strstr(actual, " by ");
        if (sizes)
            *sizes = 0;
        assert_string_equal(actual, cases[i][3]);
    }
}

static void a_doubtful_comparison_has_no_pattern(void **state) {
    (void)state;
    g_autoptr(Record) doubted = sweep_of("==ff"), apart = sweep_of("==ff");
    warnings_add(doubted->warnings, WARNING_IMPLAUSIBLE, "op/n=8", "too fast");
    side_set(record_side(apart, BEFORE), "cpu", "one");
    side_set(record_side(apart, AFTER), "cpu", "another");
    g_autofree char *first = patterns_of(doubted), *second = patterns_of(apart);
    assert_string_equal(first, "");
    assert_string_equal(second, "");
}

static void a_mean_owns_up_to_its_implausible_cases(void **state) {
    (void)state;
    g_autoptr(Record) record = sweep_of("==f");
    warnings_add(record->warnings, WARNING_IMPLAUSIBLE, "op/n=4", "too fast");
    g_autoptr(Comparison) comparison = judged(record);
    g_autofree char *tally = phrase_tally(comparison);
    assert_contains(tally, "%], which includes 1 implausible case.");
}

static void caches_come_from_the_log(void **state) {
    (void)state;
    const char *texts[] = {"L1 48 KiB, L2 1024 KiB",
                           "L1 Instruction 32K, L1 Data 48K, L2 Unified 1024K"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Record) record = sweep_of("===");
        side_set(record_side(record, AFTER), "caches", texts[i]);
        g_autoptr(Comparison) comparison = judged(record);
        double sizes[CACHE_LEVELS];
        find_caches(comparison, sizes);
        assert_true(sizes[0] == 48 << 10 && sizes[1] == 1 << 20 && isnan(sizes[2]));
    }
}

static void a_row_explains_what_seems_to_contradict_it(void **state) {
    (void)state;
    static const struct {
        Verdict verdict;
        bool disputed, by_totals;
        double after_ns, ratio, reach, corrected_reach;
        const char *note;
    } cases[] = {
        {VERDICT_SLOWER, .after_ns = 1090, 1.1, 0.01, 0.02, .note = ""},
        {VERDICT_SLOWER, .after_ns = 980, 1.03, 0.001, 0.002,
         .note = "paired by round; medians alone -2.0%"},
        {VERDICT_SLOWER, .after_ns = 1000, 1.015, 0.001, 0.002,
         .note = "paired by round; medians alone 0.0%"},
        {VERDICT_SAME, .after_ns = 1150, 1.001, 0.002, 0.004,
         .note = "paired by round; medians alone +15.0%"},
        {VERDICT_SLOWER, .after_ns = 1001, 1.2, 0.01, 0.02, .by_totals = true,
         .note = "follows the total time; medians alone +0.1%"},
        {VERDICT_INCONCLUSIVE, .after_ns = 1010, 1.01, 0.03, 0.06, .note = ""},
        {VERDICT_INCONCLUSIVE, .after_ns = 1015, 1.015, 0.01, 0.02,
         .note = "may be under 1%, too small to flag"},
        {VERDICT_INCONCLUSIVE, .after_ns = 950, 0.95, 0.02, 0.06,
         .note = "once corrected [-11.0%, +1.0%]"},
        {VERDICT_INCONCLUSIVE, .after_ns = 1035, 1.035, 0.01, 0.03,
         .note = "once corrected [+0.5%, +6.5%], so may be under 1%"},
        {VERDICT_INCONCLUSIVE, .after_ns = 1000, 1, 0.015, 0.03,
         .note = "once corrected [-3.0%, +3.0%]"},
        {VERDICT_INCONCLUSIVE, .after_ns = 1030, 1.03, 0.001, 0.002,
         .note = "too few rounds to confirm"},
        {VERDICT_INCONCLUSIVE, .after_ns = 1030, 1.03, 0.001, 0.002, .disputed = true,
         .note = "the total time disagrees"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double ratio = cases[i].ratio;
        Result result = {.verdict = cases[i].verdict,
                         .ratio = ratio,
                         .low = ratio - cases[i].reach,
                         .high = ratio + cases[i].reach,
                         .corrected_low = ratio - cases[i].corrected_reach,
                         .corrected_high = ratio + cases[i].corrected_reach,
                         .margin = DEFAULT_MARGIN,
                         .before.median_ns = 1000,
                         .after.median_ns = cases[i].after_ns,
                         .disputed = cases[i].disputed,
                         .by_totals = cases[i].by_totals};
        assert_string_equal(note_result(&(Comparison){.paired = true}, &result).text,
                            cases[i].note);
    }
}

static void one_undecided_row_is_no_finding(void **state) {
    (void)state;
    g_autoptr(Record) record = sweep_of("===");
    add_times(record, BEFORE, "wild", 1000, 5);
    static const double ratios[] = {0.5, 3, 1.6, 0.8, 2.5};
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++)
        add_round(side_benchmark(record_side(record, AFTER), "wild"), 1000 * ratios[i], 1,
                  ratios[i], ratios[i]);
    g_autoptr(Comparison) comparison = judged(record);
    assert_true(comparison->geometric_mean > 1.05 && comparison->mean_low < 1 &&
                comparison->mean_high > comparison->geometric_mean);

    add_case(record, "once", '?');
    g_autoptr(Comparison) unbounded = judged(record);
    g_autofree char *text = rendered(REPORT_COMPARISON, unbounded, FORMAT_TEXT);
    assert_contains(text, "% (no interval).");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_read_well),
        cmocka_unit_test(a_stated_pattern_is_true_of_every_verdict),
        cmocka_unit_test(parameters_are_read_as_tools_write_them),
        cmocka_unit_test(a_doubtful_comparison_has_no_pattern),
        cmocka_unit_test(a_mean_owns_up_to_its_implausible_cases),
        cmocka_unit_test(caches_come_from_the_log),
        cmocka_unit_test(a_row_explains_what_seems_to_contradict_it),
        cmocka_unit_test(one_undecided_row_is_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
