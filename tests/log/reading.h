/* Reads a text and sums the record up in one line, so that a test states all that it expects:
 *     "a=1,2 b=failed | a=3 b=skipped c=~4 [unread sides]"
 * Sides are parted by |, times are in nanoseconds, ~ marks aggregates, and the kinds of the
 * warnings come last. An error gives "error: " and its message. */
#ifndef TESTS_LOG_READING_H
#define TESTS_LOG_READING_H

#include "support/test.h"

#include "log/log.h"

#include <math.h>

static inline Record *parse_text(const char *text, GError **error) {
    g_autoptr(GString) bytes = g_string_new(text);
    return log_parse(bytes, "log", error);
}

static inline void sum_up_benchmark(GString *out, const Benchmark *benchmark) {
    const Aggregate *given = &benchmark->aggregate;
    g_string_append_printf(out, "%s=", benchmark->name);
    if (benchmark->outcome != OUTCOME_TIMED)
        g_string_append(out, benchmark->outcome == OUTCOME_FAILED ? "failed" : "skipped");
    else if (benchmark->samples->len == 0)
        g_string_append_printf(out, "~%.10g",
                               isnan(given->median_ns) ? given->mean_ns : given->median_ns);
    for (guint i = 0; benchmark->outcome == OUTCOME_TIMED && i < benchmark->samples->len; i++)
        g_string_append_printf(out, "%s%.10g", i ? "," : "",
                               g_array_index(benchmark->samples, Sample, i).ns);
    g_string_append_c(out, ' ');
}

/* With hints, as `abba compare` reads a lone file. */
static inline char *sum_up(const char *text, const LogHints *hints) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Record) record = hints ? log_read_hinted(scratch_file("log", text), hints, &error)
                                     : parse_text(text, &error);
    if (!record)
        return g_strconcat("error: ", error->message, NULL);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < record->sides->len; i++) {
        const GPtrArray *benchmarks = record_side(record, i)->benchmarks;
        g_string_append(out, i ? "| " : "");
        for (guint k = 0; k < benchmarks->len; k++)
            sum_up_benchmark(out, benchmarks->pdata[k]);
    }
    for (guint i = 0; i < record->warnings->len; i++)
        g_string_append_printf(out, "%s%s%s", i ? " " : "[",
                               ((Warning *)record->warnings->pdata[i])->kind,
                               i + 1 == record->warnings->len ? "]" : "");
    return g_strchomp(g_string_free(out, FALSE));
}

typedef struct {
    const char *text;
    const char *
        expected; /* the whole line; for an error, how it starts, or "refused: " and a part of it */
} Reading;

#define assert_readings(...) assert_hinted(NULL, __VA_ARGS__)
#define assert_hinted(hints, ...)                                \
    do {                                                         \
        const Reading readings[] = {__VA_ARGS__};                \
        check_readings(readings, G_N_ELEMENTS(readings), hints); \
    } while (0)

static inline void check_readings(const Reading *readings, size_t count, const LogHints *hints) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        g_autofree char *actual = sum_up(readings[i].text, hints);
        const char *expected = readings[i].expected;
        if (g_str_has_prefix(expected, "refused: ")
                ? g_str_has_prefix(actual, "error: ") &&
                      strstr(actual, expected + strlen("refused: "))
            : g_str_has_prefix(expected, "error: ") ? g_str_has_prefix(actual, expected)
                                                    : g_str_equal(actual, expected))
            continue;
        print_error("%.600s\n  gives %s\n    not %s\n", readings[i].text, actual, expected);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

#endif
