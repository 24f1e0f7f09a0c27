/* The native format, and seeded properties of whole records. */
#include "log/reading.h"

#include "support/records.h"

enum { TRIALS = 200 };

static char *awkward_text(GRand *random) {
    static const char *const pieces[] = {
        "a",       "Z",      "7",         " ",  "\t",        "\n",     "\r",     "%",
        "%41",     "%00",    "^",         ":",  "#",         "=",      "|",      "\"",
        "\033[0m", "\xff",   "\xc2",      "é",  "\u2028",    "\u00a0", "\ufeff", "side",
        "abba-",   "format", "Benchmark", "-4", "12:00:00 ",
    };
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 5); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static double any_time(GRand *random) {
    return exp(g_rand_double_range(random, -30, 30));
}

static double perhaps(GRand *random) {
    return g_rand_boolean(random) ? any_time(random) : NAN;
}

static void add_any_benchmark(Side *side, GRand *random, const char *prefix) {
    g_autofree char *stem = awkward_text(random), *name = g_strconcat(prefix, stem, NULL);
    g_autofree char *reason = awkward_text(random);
    Benchmark *benchmark = side_benchmark(side, name);
    if (!benchmark->alias && g_rand_boolean(random))
        benchmark->alias = awkward_text(random);
    benchmark->aggregate = (Aggregate){g_rand_int_range(random, 0, 3), perhaps(random),
                                       perhaps(random), perhaps(random)};
    double *const numbers[] = {&benchmark->items, &benchmark->bytes, &benchmark->flops,
                               &benchmark->stored_ns};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = perhaps(random);
    benchmark->resolution_ns = g_rand_boolean(random) ? any_time(random) : 0;
    for (int left = g_rand_int_range(random, 0, 4); left > 0; left--) {
        static const char *const units[] = {MEDIAN_RATIO, TOTAL_RATIO, "cpu-ns/op", "B/op"};
        benchmark_add(benchmark, any_time(random), g_rand_int(random));
        for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
            if (g_rand_boolean(random))
                benchmark_add_value(benchmark, any_time(random), units[i]);
    }
    Outcome outcome = g_rand_int_range(random, OUTCOME_TIMED, OUTCOME_SKIPPED + 1);
    if (outcome != OUTCOME_TIMED)
        benchmark_end(benchmark, outcome, reason);
}

static Record *any_record(GRand *random) {
    bool two = g_rand_boolean(random);
    Record *record = two ? two_sides(g_rand_boolean(random)) : record_new();
    g_autofree char *label = awkward_text(random), *message = awkward_text(random);
    if (!two)
        record_add_side(record, label);
    for (guint i = 0; i < record->sides->len; i++) {
        const char *prefix = g_rand_boolean(random) ? "Benchmark" : "";
        for (int left = g_rand_int_range(random, 0, 5); left > 0; left--) {
            g_autofree char *key = awkward_text(random), *value = awkward_text(random);
            side_set(record_side(record, i), key, value);
            add_any_benchmark(record_side(record, i), random, prefix);
        }
    }
    warnings_add(record->warnings, "tail", g_rand_boolean(random) ? label : NULL, "%s", message);
    record->rows_used = g_rand_int_range(random, 0, 3);
    record->rows_unread = g_rand_int_range(random, 0, 3);
    return record;
}

static void assert_same_text(const char *actual, const char *expected) {
    assert_int_equal(g_strcmp0(actual, expected), 0);
}

static void assert_same_benchmark(const Benchmark *actual, const Benchmark *expected) {
    assert_same_text(actual->name, expected->name);
    assert_same_text(actual->alias, expected->alias);
    assert_same_text(actual->reason, expected->reason);
    assert_int_equal(actual->outcome, expected->outcome);
    /* From the aggregate on there are only numbers, and they must match to the bit. */
    assert_memory_equal(&actual->aggregate, &expected->aggregate,
                        sizeof(Benchmark) - offsetof(Benchmark, aggregate));
    assert_int_equal(actual->samples->len, expected->samples->len);
    if (actual->samples->len)
        assert_memory_equal(actual->samples->data, expected->samples->data,
                            actual->samples->len * sizeof(Sample));
    assert_int_equal(actual->values->len, expected->values->len);
    if (actual->values->len)
        assert_memory_equal(actual->values->data, expected->values->data,
                            actual->values->len * sizeof(Value));
}

static void assert_same_side(const Side *actual, const Side *expected) {
    assert_same_text(actual->label, expected->label);
    assert_int_equal(actual->config->len, expected->config->len);
    for (guint i = 0; i < actual->config->len; i++) {
        const Setting *got = actual->config->pdata[i], *wanted = expected->config->pdata[i];
        assert_same_text(got->key, wanted->key);
        assert_same_text(got->value, wanted->value);
    }
    assert_int_equal(actual->benchmarks->len, expected->benchmarks->len);
    for (guint i = 0; i < actual->benchmarks->len; i++)
        assert_same_benchmark(actual->benchmarks->pdata[i], expected->benchmarks->pdata[i]);
}

static void assert_round_trip(const Record *record) {
    g_autofree char *text = log_format(record);
    g_autoptr(GError) error = NULL;
    g_autoptr(Record) copy = parse_text(text, &error);
    if (!copy)
        fail_msg("%s\n%s", error->message, text);
    assert_int_equal(copy->paired, record->paired);
    assert_int_equal(copy->rows_used, record->rows_used);
    assert_int_equal(copy->rows_unread, record->rows_unread);
    assert_int_equal(copy->sides->len, record->sides->len);
    for (guint i = 0; i < copy->sides->len; i++)
        assert_same_side(record_side(copy, i), record_side(record, i));
    assert_int_equal(copy->warnings->len, record->warnings->len);
    for (guint i = 0; i < copy->warnings->len; i++) {
        const Warning *got = copy->warnings->pdata[i], *wanted = record->warnings->pdata[i];
        assert_same_text(got->kind, wanted->kind);
        assert_same_text(got->benchmark, wanted->benchmark);
        assert_same_text(got->message, wanted->message);
    }
}

static void writing_then_reading_is_the_identity(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < 10 * TRIALS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Record) record = any_record(random);
        assert_round_trip(record);
    }
}

static void every_line_is_one_that_go_allows(void **state) {
    (void)state;
    g_autoptr(GRegex) allowed = g_regex_new(
        "^(|#.*|[a-z][^\\s:A-Z]*:( \\S.*)?|Benchmark\\S* \\d+( [\\d.e+-]+ \\S+)+)$", 0, 0, NULL);
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Record) record = any_record(random);
        g_autofree char *text = log_format(record);
        assert_true(g_utf8_validate(text, -1, NULL));
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            if (!g_regex_match(allowed, *line, 0, NULL))
                fail_msg("seed %u: %s", seed, *line);
    }
}

static char *any_table(GRand *random) {
    GString *table = g_string_new(NULL);
    double centre = g_rand_double_range(random, 100, 110);
    for (int left = g_rand_int_range(random, 2, 25); left > 0; left--)
        g_string_append_printf(table, "BenchmarkA 1 %.2f ns/op\n", centre + g_rand_double(random));
    return g_string_free(table, FALSE);
}

static void swapping_the_sides_inverts_the_ratio(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *first = any_table(random), *second = any_table(random);
        g_autofree char *text = g_strconcat("Old:\n", first, "New:\n", second, NULL);
        g_autofree char *swapped_text = g_strconcat("New:\n", first, "Old:\n", second, NULL);
        g_autoptr(Record) record = parse_text(text, NULL), swapped = parse_text(swapped_text, NULL);
        g_autoptr(Comparison) forward = judged(record), backward = judged(swapped);
        const Result *a = result_named(forward, "BenchmarkA");
        const Result *b = result_named(backward, "BenchmarkA");
        assert_close(a->ratio * b->ratio, 1, 1e-12);
        assert_close(a->low * b->high, 1, 1e-12);
        assert_close(a->p_mann_whitney, b->p_mann_whitney, 1e-12);
        assert_int_equal(a->verdict == VERDICT_SLOWER, b->verdict == VERDICT_FASTER);
        assert_int_equal(a->verdict == VERDICT_SAME, b->verdict == VERDICT_SAME);
    }
}

static void each_format_reads_and_converts(void **state) {
    (void)state;
    static const Reading files[] = {
        {"eigen.txt", "BM_sum/10=250 BM_sum/640=81920"},
        {"gbench.csv", "BM_fill<int, 4>/8=1291.5 BM_fill<int, 4>/64=2250.25 "
                       "BM_fill<int, 4>/512=17080.5 BM_map=failed"},
        {"gbench.json", "BM_fill/8=1250,1750"},
        {"go.txt", "BenchmarkSum/n=8-4=1052,1047 BenchmarkMax-4=failed"},
        {"hyperfine.json", "sort words=240000000,260000000"},
        {"numbers.txt", "time=1500000000,1250000000,1750000000"},
        {"nvbench.json", "copy Device=0 N=2^20=25000"},
        {"opperf.md", "relu {'data': (64, 64)}=125000 split {'data': (64, 64)}=skipped"},
        {"pull-request.md", "BM_copy/64=10.1,10,10.2 | BM_copy/64=8.02,8.05,7.99"},
        {"pytest.json", "test_sum=1000000,3000000"},
        {"sheet.tsv", "|"},
        {"tensorflow.txt", "BM_blur_cpu_64=48210 BM_blur_cpu_512=3120450"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename("tests/log/fixtures", files[i].text, NULL);
        g_autofree char *text = read_file(path);
        assert_readings({text, files[i].expected});
        g_autoptr(Record) record = log_read(path, NULL);
        assert_round_trip(record);
    }
}

static void logs_typed_or_damaged_by_hand(void **state) {
    (void)state;
    assert_readings(
        {"abba-format: 1\nside: after\nBenchmarka 1 5 ns/op\nside: before\nBenchmarka 1 6 ns/op\n",
         "a=6 | a=5"},
        {"```\n  abba-format: 1\r\n  Benchmarka%20b 1 5 ns/op 9 MB/s\r\n```\n", "a b=5"},
        {"abba-format: 1\nBenchmarka 1 0 ns/op\nBenchmarkb 1 x ns/op\n", "a=failed [unread]"},
        {"abba-format: 2\nBenchmarka 1 5 ns/op\n", "error: log:1: abba-format 2 is newer"},
        {"abba-format: 1\n# begin\nBenchmarka 1 5 ns/op\n", "error: log:3: the log is truncated"},
        {"abba-format: 1\nside: left\n", "error: log:2: a side is before or after"},
        {"abba-format: 1\n# case a items=many\n", "error: log:2: items cannot be 'many'"},
        {"abba-format: 1\n# paired\nBenchmarka 1 5 ns/op\n", "error: log:3: the log is paired"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_then_reading_is_the_identity),
        cmocka_unit_test(every_line_is_one_that_go_allows),
        cmocka_unit_test(swapping_the_sides_inverts_the_ratio),
        cmocka_unit_test(each_format_reads_and_converts),
        cmocka_unit_test(logs_typed_or_damaged_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
