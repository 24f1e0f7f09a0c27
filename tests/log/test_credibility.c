/* The audit of one log, and the comparison of two configurations. */
#include "log/reading.h"

#include "judge/warnings.h"
#include "support/records.h"

#define ROW "BM_a  5 ns  5 ns  9\n"
#define CONTEXT(members) \
    "{\"context\": {" members "}, \"benchmarks\": [{\"name\": \"BM_a\", \"real_time\": 5}]}\n"

/* Three sizes, whose work grows 10,000-fold. Each takes a launch, and then runs at `rate`. */
static void add_family(Side *side, const char *family, double work, double launch_ns, double rate) {
    for (int size = 1; size <= 100; size *= 10) {
        g_autofree char *name = g_strdup_printf("%s/%d", family, size);
        Benchmark *benchmark = side_benchmark(side, name);
        benchmark->flops = work * size * size;
        benchmark_add(benchmark, launch_ns + benchmark->flops / rate, 1);
    }
}

static void assert_flagged(const Side *side, const char *expected) {
    g_autoptr(GPtrArray) warnings = warnings_new();
    audit_side(side, warnings);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        assert_string_equal(warning->kind, "implausible");
        g_string_append_printf(names, "%s ", warning->benchmark);
    }
    assert_string_equal(names->str, expected);
}

static void only_impossible_figures_are_flagged(void **state) {
    (void)state;
    g_autoptr(Record) record = record_new();
    Side *side = record_add_side(record, "log");
    add_family(side, "launch_bound", 1, 3000, 100);
    assert_flagged(side, "");
    add_family(side, "copy", 1e4, 3000, 100);
    add_family(side, "add", 1e4, 3000, 90);
    add_family(side, "sum", 1e4, 3000, 110);
    add_family(side, "product", 1e7, 3000, 5000);
    assert_flagged(side, "");
    /* Slower than the product, but far ahead of its equals. */
    add_family(side, "idle", 1e4, 25000, INFINITY);
    assert_flagged(side, "idle/1 idle/10 idle/100 ");
    add_family(side, "empty", 1e12, 1500, INFINITY);
    benchmark_add(side_benchmark(side, "folded"), 0.09, 1);
    benchmark_add(side_benchmark(side, "one_cycle"), 0.25, 1);
    assert_flagged(side, "idle/1 idle/10 idle/100 empty/1 empty/10 empty/100 folded ");
}

/* `expected` lists the keys that differ, with ! after each that makes the sides not comparable. */
static void assert_differences(const char *before, const char *after, const char *vary,
                               const char *expected) {
    g_autoptr(Record) first = parse_text(before, NULL);
    g_autoptr(Record) second = after ? parse_text(after, NULL) : NULL;
    JudgeOptions options = {.margin = NAN, .vary = (char *[]){(char *)vary, NULL}};
    assert_true(first && (second || !after));
    g_autoptr(Comparison) comparison = judge(first, second, &options, NULL);
    assert_non_null(comparison);
    g_autoptr(GString) keys = g_string_new(NULL);
    for (guint i = 0; i < comparison->differences->len; i++) {
        const Difference *difference = &g_array_index(comparison->differences, Difference, i);
        g_string_append_printf(keys, "%s%s%s", i ? " " : "", difference->key,
                               difference->moves_timings && !difference->intended ? "!" : "");
    }
    assert_string_equal(keys->str, expected);
    assert_int_equal(comparison->comparable, !strchr(expected, '!'));
}

static void only_what_moves_timings_blocks(void **state) {
    (void)state;
    assert_differences("cpu: A\nnote: x\n" ROW, "cpu: B\nnote: y\n" ROW, NULL, "cpu! note");
    assert_differences("cpu: A\n" ROW, "cpu: B\n" ROW, "CPU", "cpu");
    assert_differences("cpu: A\n" ROW, ROW, NULL, "cpu");
    assert_differences("Compiler: gcc\nThreads: 1\n" ROW, "Compiler: clang\nThreads: 2\n" ROW,
                       "threads", "compiler! threads");
    assert_differences(CONTEXT("\"date\": 1, \"host_name\": 1, \"mhz_per_cpu\": 1, \"rev\": 1"),
                       CONTEXT("\"date\": 2, \"host_name\": 2, \"mhz_per_cpu\": 2, \"rev\": 2"),
                       NULL, "date host_name mhz_per_cpu rev");
    assert_differences(CONTEXT("\"library_build_type\": \"debug\", \"cxx_flags\": \"-O0\""),
                       CONTEXT("\"library_build_type\": \"release\", \"cxx_flags\": \"-O2\""), NULL,
                       "library_build_type! cxx_flags!");
    assert_differences("Run on (4 X 900 MHz CPU s)\nLoad Average: 1\n" ROW,
                       "Run on (4 X 3000 MHz CPU s)\nLoad Average: 2\n"
                       "***WARNING*** Library was built as DEBUG. Timings may be affected.\n" ROW,
                       NULL, "mhz_per_cpu load_avg library_build_type!");
    assert_differences("CPU Caches:\n  L1 Data 32 KiB (x2)\n" ROW,
                       CONTEXT("\"caches\": [{\"type\": \"Data\", \"level\": 1, \"size\": 32768}]"),
                       NULL, "");
    assert_differences("CPU Caches:\n  L1 Data 32K (x2)\n" ROW,
                       "CPU Caches:\n  L1 Data 48K (x2)\n" ROW, NULL, "caches!");
}

static void each_side_of_one_log_has_its_own(void **state) {
    (void)state;
    assert_differences("CPU: A\nOld:\n" ROW "New:\n" ROW, NULL, NULL, "");
    assert_differences("After:\nCPU: B\n" ROW "Before:\nCPU: A\n" ROW, NULL, NULL, "cpu!");
    assert_differences("cpu: A\n" ROW "cpu: B\n" ROW, NULL, NULL, "cpu!");
    assert_differences("abba-format: 1\n# paired\nside: before\nflags: a\nisa: a\n"
                       "Benchmarka 1 5 ns/op\nside: after\nflags: b\nisa: b\nvary: flags\n"
                       "Benchmarka 1 5 ns/op 1 median-ratio 1 total-ratio\n",
                       NULL, NULL, "flags isa!");
}

static void features_compare_by_name(void **state) {
    (void)state;
    g_autofree char *sheet = read_file("tests/log/fixtures/sheet.tsv");
    assert_differences(sheet, NULL, NULL, "instance! DEBUG!");
    assert_differences(g_strdelimit(sheet, "\t", ','), NULL, "instance,DEBUG", "instance DEBUG");
    assert_differences("| Flag | a | b |\n|-|-|-|\n| CUDA | ✔ | ✖ |\n| SSE | ✔ | ✔ |\n", NULL, NULL,
                       "CUDA!");
    assert_differences("[✔ CUDA, ✖ DEBUG]\n", "DEBUG : ✖ DEBUG\nCUDA : ✔ CUDA\n", NULL, "");
    assert_differences("Old:\n[✔ CUDA, ✖ SSE]\nNew:\n[✖ CUDA, ✖ SSE]\n", NULL, NULL, "CUDA!");
    assert_differences("✔ MKL\n" ROW, "✖ MKL\n✔ CI passes\n" ROW, NULL, "MKL!");
    assert_readings({"✔ A1\t✖ A1\t✔ A1\n", "error: log:1: the sheet has more than two"});

    g_autoptr(Record) record = parse_text("\tNew\tOld\n\t✔ DEBUG\t✖ DEBUG\n", NULL);
    assert_string_equal(side_get(record_side(record, BEFORE), "DEBUG"), "off");
    g_autoptr(Comparison) comparison = judged(record);
    assert_int_equal(count_warnings(comparison, "debug"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_impossible_figures_are_flagged),
        cmocka_unit_test(only_what_moves_timings_blocks),
        cmocka_unit_test(each_side_of_one_log_has_its_own),
        cmocka_unit_test(features_compare_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
