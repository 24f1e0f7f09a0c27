#include "support/records.h"

#include "support/test.h"

#include <math.h>

Record *two_sides(bool paired) {
    Record *record = record_new();
    record->paired = paired;
    record_add_side(record, "before");
    record_add_side(record, "after");
    return record;
}

static double jitter(guint index) {
    static const double steps[] = {0, 1, -1, 2, -2};
    return 1 + steps[index % G_N_ELEMENTS(steps)] / 1000;
}

Benchmark *add_times(Record *record, guint side, const char *name, double ns, guint count) {
    Benchmark *benchmark = side_benchmark(record_side(record, side), name);
    for (guint i = 0; i < count; i++)
        benchmark_add(benchmark, ns * jitter(i), 1);
    return benchmark;
}

Benchmark *add_rounds(Record *record, const char *name, double typical, double total, guint count) {
    add_times(record, BEFORE, name, 1000, count);
    Benchmark *after = side_benchmark(record_side(record, AFTER), name);
    for (guint i = 0; i < count; i++) {
        add_round(after, 1000 * typical * jitter(i), 1, typical * jitter(i), total * jitter(i));
    }
    return after;
}

Comparison *judged(const Record *record) {
    g_autoptr(GError) error = NULL;
    Comparison *comparison = judge(record, NULL, &(JudgeOptions){.margin = NAN}, &error);
    if (!comparison)
        fail_msg("%s", error->message);
    return comparison;
}

const Result *result_named(const Comparison *comparison, const char *name) {
    for (guint i = 0; i < comparison->results->len; i++)
        if (g_str_equal(g_array_index(comparison->results, Result, i).name, name))
            return &g_array_index(comparison->results, Result, i);
    fail_msg("no result is named %s", name);
}

guint count_warnings(const Comparison *comparison, const char *kind) {
    guint count = 0;
    for (guint i = 0; i < comparison->warnings->len; i++)
        count += g_str_equal(((const Warning *)comparison->warnings->pdata[i])->kind, kind);
    return count;
}

void add_round(Benchmark *after, double ns, gint64 calls, double typical, double total) {
    benchmark_add(after, ns, calls);
    benchmark_add_value(after, typical, MEDIAN_RATIO);
    benchmark_add_value(after, total, TOTAL_RATIO);
}

const Filter *only(const char *glob) {
    static GSList *kept;
    char **globs = g_strdupv((char *[]){(char *)glob, NULL});
    kept = g_slist_prepend(kept, filter_new(globs, NULL));
    return kept->data;
}

char *rendered(ReportKind kind, const void *subject, Format format) {
    Review review = {.subject = subject};
    report_rule(kind, &review);
    return report_render(kind, &review, format, NULL);
}
