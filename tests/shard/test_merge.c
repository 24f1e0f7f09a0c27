#include "support/project.h"

#include "log/log.h"
#include "log/merge.h"
#include "support/records.h"

/* One round is always inconclusive, whatever the clock says. */
#define PERF "$ABBA perf --before @v1 --rounds 1 --threads 1 "
#define SIX "twice n=100,200,300,400,500,600"

static int make_shards(void **state) {
    project_setup(state);
    g_auto(Run) run = in_project("echo " SIX " >suites/six; for i in 1 2 3; do " PERF
                                 "six --shard $i/3 --out s$i >s$i.txt & all=\"$all $!\"; done; "
                                 "for shard in $all; do wait $shard || exit; done");
    assert_status(run, 0);
    return 0;
}

static Record *saved(const char *directory) {
    g_autofree char *name = g_strdup_printf("project/%s/samples.log", directory);
    Record *record = log_read(scratch_path(name), NULL);
    assert_non_null(record);
    return record;
}

static void the_split_is_even_and_does_not_follow_the_suites_rhythm(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project("for i in 1 2; do " PERF "six --shard $i/2 --dry-run | xargs; done");
    assert_string_equal(run.out, "twice/n=100 twice/n=400 twice/n=500\n"
                                 "twice/n=200 twice/n=300 twice/n=600\n");
}

static void a_shard_is_corrected_for_the_whole_suite(void **state) {
    (void)state;
    g_autoptr(Record) record = saved("s2");
    assert_int_equal(record_side(record, 0)->benchmarks->len, 2);
    assert_int_equal(record_side(record, 1)->benchmarks->len, 2);
    assert_string_equal(side_get(record_side(record, 1), "cases"), "6");
}

static void the_merge_has_every_case_in_order_and_its_log_repeats_it(void **state) {
    (void)state;
    g_auto(Run) run = in_project("$ABBA merge s3 s1/samples.log s2 --out all");
    assert_status(run, 0);
    assert_contains(run.out, "6 inconclusive");
    assert_lacks(run.out, "this is shard");
    g_auto(Run) again = in_project("$ABBA compare all/samples.log");
    assert_string_equal(again.out, run.out);
    g_auto(Run) order = in_project("grep '^# case' all/samples.log | head -6 | cut -c16 | xargs");
    assert_string_equal(order.out, "1 2 3 4 5 6\n");
    g_auto(Run) strict = in_project("$ABBA merge s1 s2 s3 --strict");
    assert_status(strict, 1);
}

static void a_missing_shard_fails_its_cases(void **state) {
    (void)state;
    g_auto(Run) run = in_project("$ABBA merge s1 s3 --format json --out part");
    assert_status(run, 3);
    assert_string_equal(verdict_of(&run, "twice/n=200"),
                        "failed: not measured: shard 2/3 is missing");
    g_auto(Run) again = in_project("$ABBA compare part/samples.log");
    assert_status(again, 3);
}

static void a_missing_case_fails(void **state) {
    (void)state;
    g_auto(Run) run = in_project("sed '/in-shard/!{/n=200/d}' s2/samples.log >cut.log; "
                                 "$ABBA merge s1 cut.log s3 --format json");
    assert_status(run, 3);
    assert_contains(verdict_of(&run, "twice/n=200"), "missing from shard 2/3");
}

static void an_empty_shard_is_fine_but_must_be_there(void **state) {
    (void)state;
    g_auto(Run) run = in_project("for i in 1 2 3; do " PERF "quick --shard $i/3 --out e$i || exit; "
                                 "done; $ABBA merge e1 e2 e3");
    assert_status(run, 0);
    assert_contains(run.out, "shard 3/3, with 0 of the run's 2 cases");
    g_auto(Run) without = in_project("$ABBA merge e1 e2");
    assert_status(without, 3);
    assert_contains(without.out, "shard 3/3 is missing");
}

static void an_interrupted_shard_does_not_pass(void **state) {
    (void)state;
    g_auto(Run) run = in_project("sed '/^# paired/a # warning interrupted stopped' s2/samples.log "
                                 ">stopped.log; $ABBA merge s1 stopped.log s3");
    assert_status(run, 130);
    assert_contains(run.out, "shard 2/3: stopped");
}

static void each_shard_keeps_its_machine(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project("sed 's/^cpu: .*/cpu: Other/; s/^host: .*/host: far/' s2/samples.log >far.log; "
                   "$ABBA merge s1 far.log s3 --out mixed");
    assert_status(run, 0);
    assert_contains(run.out, "the shards differ in cpu");
    g_autoptr(Record) record = saved("mixed");
    assert_contains(side_get(record_side(record, 0), "host"), " (shard 1, 3); far (shard 2)");
}

static void a_difference_within_one_shard_is_not_hidden(void **state) {
    (void)state;
    g_auto(Run) run = in_project("sed '0,/^cpu: .*/s//cpu: Other/' s2/samples.log >uneven.log; "
                                 "$ABBA merge s1 uneven.log s3");
    assert_status(run, 4);
}

static void lists_of_threads_and_removed_cases_come_once(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project("cp suites/six suites/shrinks && $ABBA run shrinks --rounds 1 -o old.log && "
                   "echo twice n=100,200 >suites/shrinks && for i in 1 2; do $ABBA perf shrinks "
                   "--before old.log "
                   "--rounds 1 --threads 1,2,3 --shard $i/2 --out t$i >/dev/null || exit; done; "
                   "$ABBA merge t1 t2");
    assert_status(run, 0);
    assert_contains(run.out, "4 inconclusive, 8 removed");
}

static void a_file_is_known_by_its_headers_too(void **state) {
    (void)state;
    expect("echo '#include \"body.h\"' >file.c; cp kernels/twice/twice.c body.h; for i in 1 2; "
           "do " PERF "six --after file.c --shard $i/2 --out f$i; echo '/* edited */' >>body.h; "
           "done; $ABBA merge f1 f2",
           2, "has another code");
}

static void what_is_not_one_run_is_refused(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"cp -r s2 twin; $ABBA merge s1 s2 s3 twin", "shard 2/3 is doubled: s2 and twin"},
        {"sed '/in-shard/!s/n=200/n=100/' s2/samples.log >x.log; $ABBA merge s1 x.log s3",
         "is doubled: it belongs to shard 1/3"},
        {PERF "six --shard 2/2 --out x; $ABBA merge s1 x", "one of 3 shards against one of 2"},
        {PERF "quick --shard 2/3 --out x; $ABBA merge s1 x", "another suite"},
        {PERF "six --shard 2/3 --margin 5 --out x; $ABBA merge s1 x", "another margin"},
        {PERF "six --shard 2/3 --after @v1 --out x; $ABBA merge s1 x", "another version"},
        {PERF "six --shard 2/3 --filter '*n=1*' --out x; $ABBA merge s1 x", "have 6 and 1 cases"},
        {"echo >kernels/note; " PERF "six --shard 2/3 --out x; rm kernels/note; $ABBA merge s1 x",
         "another code"},
        {PERF "quick --out x; $ABBA merge x", "x is not a shard"},
        {"head -20 s2/samples.log >x.log; $ABBA merge s1 x.log s3", "truncated"},
        {"$ABBA merge s1 s2 absent", "cannot read absent"},
        {"$ABBA merge s1 s2 s3 --out s1/", "would overwrite the shard s1"},
        {PERF "six --shard 0/3", "--shard takes I/N"},
        {PERF "six --shard 4/3", "--shard takes I/N"},
        {PERF "six --shard 1/2 --no-replay", "one machine"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_auto(Run) run = in_project("%s", mistakes[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, mistakes[i][1]);
    }
}

/* With `shard` 0, the run as one machine would have recorded it. */
static Record *synthetic(guint shard) {
    static const double ratios[] = {1, 1.2, 0.9, 1.012};
    Record *record = two_sides(true);
    for (guint i = 0; i < G_N_ELEMENTS(ratios); i++) {
        const char name[] = {(char)('a' + i), '\0'};
        record_place(record, name, i % 2 + 1);
        if (!shard || shard == i % 2 + 1)
            add_rounds(record, name, ratios[i], ratios[i], 10);
    }
    side_set(record_side(record, AFTER), "cases", "4");
    if (shard)
        side_set(record_side(record, AFTER), "shard", shard == 1 ? "1/2" : "2/2");
    return record;
}

static void the_correction_is_that_of_one_machine(void **state) {
    (void)state;
    g_autoptr(Record) whole = synthetic(0), first = synthetic(1), second = synthetic(2);
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    g_ptr_array_add(records, second);
    g_ptr_array_add(records, first);
    g_autoptr(Record) merged = shards_merge(records, (char *[]){"second", "first"}, NULL);
    g_autoptr(Comparison) expected = judged(whole), actual = judged(merged);
    assert_int_equal(actual->results->len, 4);
    for (guint i = 0; i < 4; i++) {
        const Result *result = &g_array_index(expected->results, Result, i);
        assert_int_equal(result_named(actual, result->name)->verdict, result->verdict);
        assert_close(result_named(actual, result->name)->corrected_low, result->corrected_low,
                     1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_split_is_even_and_does_not_follow_the_suites_rhythm),
        cmocka_unit_test(a_shard_is_corrected_for_the_whole_suite),
        cmocka_unit_test(the_merge_has_every_case_in_order_and_its_log_repeats_it),
        cmocka_unit_test(a_missing_shard_fails_its_cases),
        cmocka_unit_test(a_missing_case_fails),
        cmocka_unit_test(an_empty_shard_is_fine_but_must_be_there),
        cmocka_unit_test(an_interrupted_shard_does_not_pass),
        cmocka_unit_test(each_shard_keeps_its_machine),
        cmocka_unit_test(a_difference_within_one_shard_is_not_hidden),
        cmocka_unit_test(lists_of_threads_and_removed_cases_come_once),
        cmocka_unit_test(a_file_is_known_by_its_headers_too),
        cmocka_unit_test(what_is_not_one_run_is_refused),
        cmocka_unit_test(the_correction_is_that_of_one_machine),
    };
    return cmocka_run_group_tests(tests, make_shards, NULL);
}
