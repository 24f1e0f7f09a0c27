/* Numbers, literal text, short names, tables and documents. */
#include "log/log.h"
#include "report/report.h"
#include "report/write/document.h"
#include "report/write/escape.h"
#include "report/write/numbers.h"
#include "report/write/short_names.h"
#include "support/records.h"
#include "support/test.h"

#include <json.h>
#include <math.h>

static void numbers_read_well(void **state) {
    (void)state;
    const struct {
        Text actual;
        const char *expected;
    } cases[] = {
        {format_time(0.25), "0.2500 ns"},
        {format_time(9.99996), "10.00 ns"},
        {format_time(999.96), "1.000 µs"},
        {format_time(50745770), "50.75 ms"},
        {format_time(7.2e12), "7200 s"},
        {format_time(NAN), ""},
        {format_change(0.922234), "-7.8%"},
        {format_change(0.9999), "0.0%"},
        {format_change(2.345), "+134.5%"},
        {format_change(50.004), "+4900%"},
        {format_change(1e15), "+1.0e+17%"},
        {format_change(0.0456), "-95.4%"},
        {format_tic(0.125), "-87.5%"},
        {format_tic(4), "+300%"},
        {format_change(2.7e-4), "-99.973%"},
        {format_interval(0.99, NAN), ""},
        {format_rate(999.7e6, "B"), "1.00 GB/s"},
        {format_rate(295.6e6, "items"), "296M items/s"},
        {format_p(0.0004), "<0.001"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(cases[i].actual.text, cases[i].expected);
}

static void text_stays_text(void **state) {
    (void)state;
    const struct {
        char *(*escape)(const char *);
        const char *text, *expected;
    } cases[] = {
        {literal_plain, "a\033[2Jb\n\x7f", "a\\x1b[2Jb\\x0a\\x7f"},
        {literal_plain, "µ\xff\xe2\x82", "µ\\xff\\xe2\\x82"},
        {literal_plain, "\xc2\x9b\xe2\x80\x8b", "\\u009b\\u200b"},
        {literal_code, "f<T>*", "`f<T>*`"},
        {literal_code, "`a``b", "``` `a``b ```"},
        {literal_prose, "ask @v1, see #12: <b> [x](y) `z`",
         "ask `@v1`, see `#12`: `<b>` `[x](y)` \\`z\\`"},
        {literal_prose, "1. [-1%, +2%] :tada:", "1\\. [-1%, +2%] `:tada`:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *actual = cases[i].escape(cases[i].text);
        assert_string_equal(actual, cases[i].expected);
    }
}

static void assert_shortened(const char *first, const char *second, glong wish, glong most,
                             const char *expected) {
    g_auto(ShortNames) names = shorten_names((const char *[]){first, second}, 2, wish, most);
    g_autofree char *actual =
        g_strjoin("  ", names.names->pdata[0], names.names->pdata[1], names.legend, NULL);
    assert_string_equal(actual, expected);
}

static void names_shorten_sensibly(void **state) {
    (void)state;
    assert_shortened("copy/n=1", "copy/n=2", 24, 24, "copy/n=1  copy/n=2");
    assert_shortened("resize/height=100/width=200", "copy/n=2", 24, 24,
                     "resize/100/200  copy/n=2  resize/height/width");
    assert_shortened("BM_ImageNear_cpu_10_499", "BM_ImageNice_gpu_10_499", 16, 24,
                     "Near_cpu  Nice_gpu  BM_Image…_10_499");
    assert_shortened("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaxbbbbbbbbbbbbbbbbbbbb",
                     "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaybbbbbbbbbbbbbbbbbbbb", 26, 26,
                     "aaaaaaaaaaaa…aaaaaaaaxbbb…  aaaaaaaaaaaa…aaaaaaaaybbb…");
}

static void short_names_stay_distinct(void **state) {
    (void)state;
    const char *pieces[] = {"a", "B", "_", "/k=", "/q=", "é", "è", "漢", "\t", "\\x09", "…"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 500; trial++) {
        g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        int length = g_rand_int_range(random, 1, 70), plain = g_rand_int_range(random, 0, 5);
        for (int count = g_rand_int_range(random, 1, 20); count > 0; count--) {
            GString *name = g_string_new(NULL);
            for (int i = 0; i < length; i++) {
                bool odd = g_rand_int_range(random, 0, length) == 0;
                g_string_append(name, pieces[odd ? g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))
                                                 : i % (plain + 1)]);
            }
            g_hash_table_add(given, g_string_free(name, FALSE));
        }
        guint count = 0;
        g_autofree const char **full = (const char **)g_hash_table_get_keys_as_array(given, &count);
        g_auto(ShortNames) names = shorten_names(full, count, 16, 30);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < count; i++) {
            const char *name = names.names->pdata[i];
            assert_true(*name && g_utf8_validate(name, -1, NULL));
            assert_in_range(g_utf8_strlen(name, -1), 1, 30 + strlen(" #19"));
            assert_true(g_hash_table_add(seen, (void *)name));
        }
    }
}

static void awkward_names_survive_every_format(void **state) {
    (void)state;
    const char *name = "a|b `c` \"d\" <e> 100%s \033[31m";
    g_autoptr(Record) record = two_sides(true);
    add_rounds(record, name, 1.5, 1.5, 5);
    g_autoptr(Comparison) comparison = judged(record);
    g_autofree char *text = rendered(REPORT_COMPARISON, comparison, FORMAT_TEXT);
    assert_contains(text, "\na|b `c` \"d\" <e> 100%s \\x1b[31m  ");
    g_autofree char *markdown = rendered(REPORT_COMPARISON, comparison, FORMAT_MARKDOWN);
    assert_contains(markdown, "\n| `` a\\|b `c` \"d\" <e> 100%s \\x1b[31m `` | ");
    assert_lacks(markdown, "\033");

    g_autofree char *json = rendered(REPORT_COMPARISON, comparison, FORMAT_JSON);
    json_object *root = json_tokener_parse(json), *found = NULL;
    assert_int_equal(json_pointer_get(root, "/results/0/name", &found), 0);
    assert_string_equal(json_object_get_string(found), name);
    json_object_put(root);
}

static void an_impossible_time_is_no_headline_gain(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    add_times(record, BEFORE, "sum", 100, 5);
    add_times(record, AFTER, "sum", 0.01, 5);
    g_autoptr(Comparison) comparison = judged(record);
    g_autofree char *markdown = rendered(REPORT_COMPARISON, comparison, FORMAT_MARKDOWN);
    assert_contains(markdown, "### sum has an implausible time\n");
    assert_contains(markdown, "| faster (implausible) |");
}

static guint matches(const char *pattern, const char *text) {
    g_auto(GStrv) between = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0);
    return g_strv_length(between) - 1;
}

static void markdown_fits_a_comment(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(true);
    g_autofree char *filler = g_strnfill(400, '*');
    for (int i = 0; i < 3000; i++) {
        Text name = format_text("family/case=%d", i);
        double ratio = i == 2999 ? 1.5 : 1;
        Benchmark *after = add_rounds(record, name.text, ratio, ratio, 5);
        if (i % 30 == 0)
            benchmark_end(after, OUTCOME_FAILED, filler);
        side_set(record_side(record, BEFORE), format_text("flags-%d", i).text, filler);
        side_set(record_side(record, AFTER), format_text("flags-%d", i).text, "none");
    }
    g_autoptr(Comparison) comparison = judged(record);
    g_autofree char *markdown = rendered(REPORT_COMPARISON, comparison, FORMAT_MARKDOWN);
    assert_in_range(strlen(markdown), 1, 65535);
    assert_contains(markdown, "| `family/case=2999` |");
    assert_contains(markdown, "more settings, which the JSON report has.");
    assert_contains(markdown, "more lines, which the JSON report has: failed\n");
    assert_contains(markdown, "100 failed, 1 slower, 2899 same");
    guint shown = matches("^\\| `family/.* same \\|$", markdown);
    assert_in_range(shown, 100, 2898);
    assert_contains(markdown, format_text("… and %u more cases, which", 2899 - shown).text);
    assert_contains(markdown, format_text("reports have: %u same.", 2899 - shown).text);
}

/* Long, of characters that are wide in UTF-8 or that grow when they are escaped. */
static char *bulky_text(GRand *random, int number) {
    const char *pieces[] = {"🙂", "`", "|", "\x01", "* ", "*`", "\xff", "/k=v", "x"};
    const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
    GString *text = g_string_new(format_text("#%d#", number).text);
    for (int count = 1 << g_rand_int_range(random, 0, number ? 11 : 17); count > 0; count--)
        g_string_append(text, piece);
    return g_string_free(text, FALSE);
}

static void the_worst_cases_fit_whatever_the_text(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20; trial++) {
        g_autoptr(Record) record = two_sides(true);
        int count = g_rand_int_range(random, 3, 300);
        for (int i = 0; i < count; i++) {
            g_autofree char *text = bulky_text(random, i);
            Benchmark *after = add_rounds(record, text, 1.1 + i, 1.1 + i, 5);
            if (i == 0)
                benchmark_end(after, OUTCOME_FAILED, text);
            warnings_add(record->warnings, text, text, "%s", text);
            Text key = i ? format_text("flags-%d", i) : (Text){"source"};
            side_set(record_side(record, BEFORE), key.text, text);
            side_set(record_side(record, AFTER), key.text, "none");
        }
        g_autoptr(Comparison) comparison = judged(record);
        g_autofree char *markdown = rendered(REPORT_COMPARISON, comparison, FORMAT_MARKDOWN);
        assert_in_range(strlen(markdown), 1, 65535);
        assert_true(g_utf8_validate(markdown, -1, NULL));
        Text first_rows = format_text("^\\|[ `]+#0#.* failed \\|\n\\|[ `]+#%d#", count - 1);
        assert_int_equal(matches(first_rows.text, markdown), 1);
        assert_int_equal(matches("^- \\*\\*failed\\*\\*: [ `]+#0#.*after: `+ ?#0#", markdown), 1);
        assert_contains(markdown, format_text("\n1 failed, %d slower;", count - 1).text);
        int missing = count - 1 - (int)matches(" slower \\|$", markdown);
        assert_int_equal(matches(format_text("have: %d slower", missing).text, markdown),
                         missing > 0);
    }
}

static void a_document_of_many_blocks_is_cut(void **state) {
    (void)state;
    Document document = document_begin(true);
    for (int i = 0; i < 10000; i++)
        document_paragraph(&document, "Paragraph %d.", i);
    g_autofree char *markdown = document_end(&document);
    assert_in_range(strlen(markdown), 60000, 65535);
    assert_int_equal(matches("\\d\\.\n+… and more, which the JSON report has.\n\\z", markdown), 1);
}

static void a_saved_log_gives_the_same_report(void **state) {
    (void)state;
    g_autoptr(Record) live = two_sides(true);
    add_rounds(live, "slow/n=1", 1.1 + 1.0 / 3, 1.2, 10)->bytes = 4096;
    add_rounds(live, "tail", 1, 1.2, 20);
    benchmark_end(add_rounds(live, "wrong", 1, 1, 2), OUTCOME_FAILED, "element 3 is 1, not 2");
    side_find(record_side(live, BEFORE), "tail")->stored_ns = 1234.5;
    side_set(record_side(live, AFTER), "margin", "0.05");
    warnings_add(live->warnings, "threads", NULL, "more threads than processors");
    assert_true(log_write(live, scratch_path("samples.log"), NULL));
    g_autoptr(Record) saved = log_read(scratch_path("samples.log"), NULL);
    g_autoptr(Comparison) first = judged(live), second = judged(saved);
    g_autofree char *text = rendered(REPORT_COMPARISON, first, FORMAT_TEXT),
                    *json = rendered(REPORT_COMPARISON, first, FORMAT_JSON);
    g_autofree char *text_again = rendered(REPORT_COMPARISON, second, FORMAT_TEXT);
    g_autofree char *json_again = rendered(REPORT_COMPARISON, second, FORMAT_JSON);
    assert_string_equal(text, text_again);
    assert_string_equal(json, json_again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(names_shorten_sensibly),
        cmocka_unit_test(short_names_stay_distinct),
        cmocka_unit_test(awkward_names_survive_every_format),
        cmocka_unit_test(an_impossible_time_is_no_headline_gain),
        cmocka_unit_test(markdown_fits_a_comment),
        cmocka_unit_test(the_worst_cases_fit_whatever_the_text),
        cmocka_unit_test(a_document_of_many_blocks_is_cut),
        cmocka_unit_test(a_saved_log_gives_the_same_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
