/* Which benchmarks are compared with which, and what becomes of the rest. */
#include "judge/family.h"
#include "judge/overview.h"
#include "support/records.h"
#include "support/test.h"

#include <math.h>

static Comparison *renamed(const Record *record, const char *rename, GError **error) {
    return judge(record, NULL, &(JudgeOptions){NAN, .renames = (char *[]){(char *)rename, NULL}},
                 error);
}

static void assert_refused(const Record *record, const char *rename, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(renamed(record, rename, &error));
    assert_contains(error->message, cause);
}

static void broken_data_is_never_a_win(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    const char *names[] = {"doubled", "errored", "skipped", "gone"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add_times(record, BEFORE, names[i], 1e6, 5);
    add_times(record, AFTER, "doubled", 2e6, 5);
    benchmark_end(add_times(record, AFTER, "errored", 1, 4), OUTCOME_FAILED, "line 9");
    benchmark_end(add_times(record, AFTER, "skipped", 0, 0), OUTCOME_SKIPPED, "no GPU");
    benchmark_end(add_times(record, AFTER, "new and broken", 0, 0), OUTCOME_FAILED, "line 12");
    add_times(record, AFTER, "new", 1, 5);
    g_autoptr(Comparison) comparison = judged(record);

    const Result *errored = result_named(comparison, "errored");
    assert_int_equal(errored->verdict, VERDICT_FAILED);
    assert_string_equal(errored->reason, "after: line 9");
    assert_true(isnan(errored->ratio) && isnan(errored->after.median_ns));
    assert_int_equal(result_named(comparison, "new and broken")->verdict, VERDICT_FAILED);
    assert_int_equal(result_named(comparison, "skipped")->verdict, VERDICT_SKIPPED);
    assert_int_equal(result_named(comparison, "gone")->verdict, VERDICT_REMOVED);
    assert_int_equal(result_named(comparison, "new")->verdict, VERDICT_ADDED);
    assert_close(comparison->geometric_mean, 2, 1e-12);
}

static void renames_pair_benchmarks(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    add_times(record, BEFORE, "copy/size=8", 100, 5);
    add_times(record, BEFORE, "copy/size=9", 100, 5);
    add_times(record, AFTER, "copy/n=8", 200, 5);
    assert_refused(record, NULL, "no names in common");
    const char *spellings[] = {"size=n", "size=(\\d)=n=\\1", "size\\=8=n\\=8"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Comparison) comparison = renamed(record, spellings[i], NULL);
        assert_non_null(comparison);
        assert_int_equal(result_named(comparison, "copy/n=8")->verdict, VERDICT_SLOWER);
        assert_int_equal(result_named(comparison, "copy/size=9")->verdict, VERDICT_REMOVED);
    }
    assert_refused(record, "size", "OLD=NEW");
    assert_refused(record, "size=8=n", "OLD=NEW");
    assert_refused(record, "(=x", "--rename '(=x'");
    assert_refused(record, "size=.=n=8", "both 'copy/size=8' and 'copy/size=9'");
}

static void an_idle_rename_is_reported(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    add_times(record, BEFORE, "copy", 100, 5);
    add_times(record, AFTER, "copy", 100, 5);
    g_autoptr(Comparison) comparison = renamed(record, "cpoy=move", NULL);
    assert_int_equal(count_warnings(comparison, "rename"), 1);
}

static void aliases_pair_where_names_differ(void **state) {
    (void)state;
    for (guint ours = 0; ours < 2; ours++) {
        g_autoptr(Record) record = two_sides(false);
        add_times(record, ours, "memcpy/rows=10", 100, 5)->alias = g_strdup("BM_memcpy/10");
        add_times(record, !ours, "BM_memcpy/10", 100, 5);
        g_autoptr(Comparison) comparison = judged(record);
        assert_int_equal(comparison->results->len, 1);
        assert_int_equal(comparison->counts[VERDICT_SAME], 1);
    }
}

static void a_filter_drops_cases_and_their_warnings(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    for (guint side = 0; side < 2; side++) {
        add_times(record, side, "real[0]", 100, 5);
        add_times(record, side, "empty", 0.01, 5);
    }
    g_autoptr(Comparison) all = judged(record);
    assert_int_equal(count_warnings(all, "implausible"), 2);
    g_autoptr(Comparison) some =
        judge(record, NULL, &(JudgeOptions){NAN, .filter = only("r*[0]")}, NULL);
    assert_int_equal(some->results->len, 1);
    assert_int_equal(some->warnings->len, 0);
    g_autoptr(GError) error = NULL;
    assert_null(judge(record, NULL, &(JudgeOptions){NAN, .filter = only("none*")}, &error));
    assert_contains(error->message, "'none*'");
}

static void sides_must_be_two(void **state) {
    (void)state;
    g_autoptr(Record) both = two_sides(false), one = record_new();
    record_add_side(one, "only");
    assert_refused(one, NULL, "one side only");
    g_autoptr(GError) error = NULL;
    assert_null(judge(one, both, &(JudgeOptions){.margin = NAN}, &error));
    assert_contains(error->message, "second log holds both sides");
    add_times(both, BEFORE, "case", 100, 5);
    assert_refused(both, NULL, "the after side has no timings");
}

static void families_are_found_by_size(void **state) {
    (void)state;
    g_autoptr(Record) record = two_sides(false);
    const char *names[] = {
        "crc/1kB/align=0-8",   "crc/15/align=0-8",      "crc/1kB/align=1-8", "crc/15/align=1-8",
        "copy/rows=8/cols=16", "copy/rows=80/cols=160", "alone/64",          "sizeless"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add_times(record, BEFORE, names[i], 100, 1);
    g_autoptr(Overview) overview = overview_new(record, NULL, NULL);
    g_autoptr(GPtrArray) families = find_families(overview->sides);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < families->len; i++) {
        const SizeFamily *family = families->pdata[i];
        g_string_append(found, family->name);
        for (guint k = 0; k < family->members->len; k++)
            g_string_append_printf(found, " %g", g_array_index(family->members, Member, k).size);
        g_string_append(found, "; ");
    }
    assert_string_equal(found->str, "crc/N/align=0-8 15 1024; crc/N/align=1-8 15 1024; "
                                    "copy/rows=N/cols=N 16 160; ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_data_is_never_a_win),
        cmocka_unit_test(renames_pair_benchmarks),
        cmocka_unit_test(an_idle_rename_is_reported),
        cmocka_unit_test(aliases_pair_where_names_differ),
        cmocka_unit_test(a_filter_drops_cases_and_their_warnings),
        cmocka_unit_test(sides_must_be_two),
        cmocka_unit_test(families_are_found_by_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
