/* JUnit XML, in the dialect of Jenkins's junit-10.xsd: a test for each case. */
#include "report/comparison/comparison.h"
#include "report/comparison/facts.h"
#include "report/write/escape.h"
#include "report/write/notes.h"
#include "report/write/phrases.h"

#include <math.h>

typedef enum { TEST_PASSED, TEST_FAILURE, TEST_ERROR, TEST_SKIPPED, TEST_ENDINGS } TestEnding;

typedef struct {
    GString *out;
    guint tests, endings[TEST_ENDINGS];
} Tests;

typedef struct {
    const char *group, *name;
    TestEnding ending;
    const char *type, *message;
} Test;

static void add_test(Tests *tests, Test test) {
    GString *out = tests->out;
    const char *element = test.ending == TEST_ERROR ? "error" : "failure";
    markup(out, "    <testcase classname=\"%s\" name=\"%s\">\n", test.group, test.name);
    if (test.ending == TEST_PASSED)
        markup(out, "      <system-out>%s</system-out>\n", test.message);
    else if (test.ending == TEST_SKIPPED)
        markup(out, "      <skipped message=\"%s\"/>\n", test.message);
    else /* Some servers show only the attribute, and others only the content. */
        markup(out, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n", element, test.type,
               test.message, test.message, element);
    markup(out, "    </testcase>\n");
    tests->tests++;
    tests->endings[test.ending]++;
}

static TestEnding ending_of(const Review *review, const Result *result) {
    Verdict verdict = result->verdict;
    if (gate_refuses(&review->gate, result))
        return verdict == VERDICT_FAILED ? TEST_ERROR : TEST_FAILURE;
    return verdict == VERDICT_SAME || is_flag(verdict) ? TEST_PASSED : TEST_SKIPPED;
}

/* "slower: +10.0% [+9.8%, +10.2%], from 1.000 µs to 1.100 µs" */
static char *phrase_result(const Comparison *comparison, const Result *result,
                           GHashTable *implausible) {
    GString *text = g_string_new(phrase_verdict(result, implausible).text);
    Text note = note_result(comparison, result);
    if (isfinite(result->ratio))
        g_string_append_printf(text, ": %s, from %s to %s",
                               format_estimate(result->ratio, result->low, result->high).text,
                               format_time(result->before.median_ns).text,
                               format_time(result->after.median_ns).text);
    if (*note.text)
        g_string_append_printf(text, " (%s)", note.text);
    Text errors = phrase_errors(result);
    if (isfinite(result->ratio) && *errors.text)
        g_string_append_printf(text, ", largest error %s", errors.text);
    if (result->reason)
        g_string_append_printf(text, "%s %s", isfinite(result->ratio) ? ";" : ":", result->reason);
    return g_string_free(text, FALSE);
}

static void add_cases(Tests *tests, const Review *review, const char *suite) {
    const Comparison *comparison = review->subject;
    const GArray *results = comparison->results;
    g_autoptr(GHashTable) implausible = implausible_names(comparison->warnings);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        g_autofree char *message = phrase_result(comparison, result, implausible);
        add_test(tests, (Test){suite, result->name, ending_of(review, result),
                               verdict_name(result->verdict), message});
    }
}

static void add_configurations_test(Tests *tests, const Comparison *comparison) {
    g_autoptr(GString) message = g_string_new(phrase_agreement(comparison));
    for (guint i = 0; i < comparison->differences->len; i++) {
        const Difference *difference = &g_array_index(comparison->differences, Difference, i);
        if (is_blocking(difference))
            g_string_append_printf(message, "; %s: %s against %s", difference->key,
                                   phrase_value(difference->before),
                                   phrase_value(difference->after));
    }
    add_test(tests,
             (Test){"abba", "configurations", comparison->comparable ? TEST_PASSED : TEST_ERROR,
                    "not comparable", message->str});
}

static void add_output(GString *out, const Review *review) {
    const GPtrArray *warnings = ((const Comparison *)review->subject)->warnings;
    markup(out, "    <system-out>%s\n", review->command);
    g_autoptr(GPtrArray) facts = comparison_facts(review->subject);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        g_autofree char *text = fact_text(fact);
        markup(out, "%s: %s\n", fact->label, text);
    }
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        markup(out, "warning (%s): %s%s%s\n", warning->kind,
               warning->benchmark ? warning->benchmark : "", warning->benchmark ? ": " : "",
               warning->message);
    }
    markup(out, "</system-out>\n");
}

char *comparison_junit(const Review *review) {
    const Comparison *comparison = review->subject;
    const char *name = side_get(comparison->after, "suite");
    g_autofree char *suite = g_strconcat("abba.", name && *name ? name : "cases", NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Tests tests = {.out = body};
    Ruling ruling = gate_ruling(&review->gate);
    if (ruling.status && !ruling.by_cases)
        add_test(&tests, (Test){"abba", "run", TEST_ERROR, "incomplete", ruling.reason});
    /* Servers take a file without tests for a broken one. */
    if (!comparison->comparable || !comparison->results->len)
        add_configurations_test(&tests, comparison);
    add_cases(&tests, review, suite);
    add_output(body, review);

    g_autofree char *counts =
        g_strdup_printf("tests=\"%u\" failures=\"%u\" errors=\"%u\"", tests.tests,
                        tests.endings[TEST_FAILURE], tests.endings[TEST_ERROR]);
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(out, "<testsuites name=\"abba\" %s>\n", counts);
    markup(out, "  <testsuite name=\"%s\"", suite);
    g_string_append_printf(out, " %s skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n", counts,
                           tests.endings[TEST_SKIPPED], body->str);
    return g_string_free(out, FALSE);
}
