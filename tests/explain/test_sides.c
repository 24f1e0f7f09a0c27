/* `abba explain` on real sides. One function of planted.c does 30 times the work, which no load can
 * hide from a CPU clock. Whether it is said to have moved is left to test_judging.c. */
#include "measure/explain/binary.h"
#include "measure/explain/disassembly.h"
#include "measure/explain/sampling.h"
#include "support/test.h"

#include <json_pointer.h>
#include <json_tokener.h>
#include <linux/perf_event.h>

#define BRIEFLY " --budget 0.01 --format json"
#define EXPLAIN "$ABBA explain" BRIEFLY " "
#define FIRST "/results/0/functions/0"
#define COUNTS "/results/0/counts/"

static json_object *report;

static int build(void **state) {
    (void)state;
    g_auto(Run) run =
        run_shell("cp tests/explain/planted.c include/abba.h '%s' && cd '%s' && "
                  "build() { cc -O2 -g -I. -pthread planted.c \"$@\"; } && "
                  "module() { build -shared -fPIC -DMODULE \"$@\"; } && build -o old && "
                  "build -DWORK=30 -o new && module -o old.so && module -DWORK=30 -o new.so && "
                  "echo 'planted n=1' >suite",
                  scratch_path(""), scratch_path(""));
    assert_status(run, 0);
    return 0;
}

static int forget(void **state) {
    (void)state;
    json_object_put(report);
    return 0;
}

static void run_report(const char *script, int status) {
    if (!binary_check_support(NULL))
        skip_because("abba was built without libdw");
    g_auto(Run) run = run_shell("cd '%s'; %s", scratch_path(""), script);
    assert_status(run, status);
    json_object_put(report);
    report = json_tokener_parse(run.out);
}

static json_object *at(const char *pointer) {
    json_object *found = NULL;
    if (json_pointer_get(report, pointer, &found) != 0)
        fail_msg("no %s in %s", pointer, json_object_get_string(report));
    return found;
}

static const char *text_at(const char *pointer) {
    return json_object_get_string(at(pointer)) ?: "";
}

static double number_at(const char *pointer) {
    return json_object_get_double(at(pointer));
}

static void assert_guilty(void) {
    assert_string_equal(text_at(FIRST "/name"), "guilty");
    assert_true(number_at(FIRST "/after_ns") > 3 * number_at(FIRST "/before_ns"));
    assert_contains(text_at(FIRST "/lines/0/name"), "planted.c:");
    assert_close(number_at(COUNTS "allocations/after") - number_at(COUNTS "allocations/before"), 29,
                 1e-6);
    assert_true(number_at(COUNTS "peak_bytes/after") > 1e5);
}

static void a_slower_module_prints_the_command_that_explains_it(void **state) {
    (void)state;
    run_report("eval \"$($ABBA perf suite --before old.so --after new.so --threads 1 | "
               "sed -n 's/^To see why: //p')\"" BRIEFLY " --out out",
               0);
    assert_guilty();
    assert_close(number_at(COUNTS "allocated_bytes/after"), 30000, 1e-6);
    g_autofree char *stacks = read_file(scratch_path("out/after.folded"));
    assert_true(g_regex_match_simple("^planted/n=1;.*guilty \\d+$", stacks, G_REGEX_MULTILINE, 0));
}

static void a_commands_threads_and_children_are_sampled(void **state) {
    (void)state;
    run_report("eval \"$($ABBA time --max-runs 40 './old | cat' './new | cat' | "
               "sed -n 's/^To see why: //p')\"" BRIEFLY,
               0);
    assert_guilty();
    assert_true(number_at(COUNTS "page_faults/after") > 10);
    assert_true(number_at(COUNTS "context_switches/after") > 0);
}

static void a_program_is_sampled_in_whole_runs(void **state) {
    (void)state;
    run_report(EXPLAIN "--before-exec ./old --after-exec ./new", 0);
    assert_string_equal(text_at("/results/0/name"), "BenchmarkPlanted");
    assert_guilty();
    assert_contains(text_at("/warnings"), "whole-runs");
}

static void short_threads_are_pointed_out(void **state) {
    (void)state;
    run_report(EXPLAIN "--before-exec './old short' --after-exec './new short'", 0);
    assert_contains(text_at("/warnings"), "short-threads");
}

static void what_a_binary_lacks_is_said(void **state) {
    (void)state;
    run_report("strip old -o a; strip new -o b; " EXPLAIN "--before-exec ./a --after-exec ./b", 0);
    assert_string_equal(text_at(FIRST "/name"), "[unnamed code in the program]");
    assert_contains(text_at("/warnings"), "no-symbols");
    run_report("strip -g new -o b; " EXPLAIN "--before-exec ./old --after-exec ./b", 0);
    assert_string_equal(text_at(FIRST "/name"), "guilty");
    assert_contains(text_at("/warnings"), "after side, the program has no debugging information");
    run_report("cc -O2 -static -pthread -DWORK=30 planted.c -o b; " EXPLAIN
               "--before-exec ./old --after-exec ./b",
               0);
    assert_contains(text_at("/warnings"), "not-sampled");
}

static void a_wrong_side_is_not_explained(void **state) {
    (void)state;
    run_report("cc -O2 -I. -shared -fPIC -DMODULE -DWORK=0 planted.c -o wrong.so; " EXPLAIN
               "suite --before old.so --after wrong.so",
               3);
    assert_string_equal(text_at("/results/0/verdict"), "failed");
    assert_int_equal(json_object_array_length(at("/results/0/functions")), 0);
}

static void misuse_is_refused(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("$ABBA explain true true --before main");
    assert_status(run, 2);
    assert_contains(run.err, binary_check_support(NULL) ? "--before does not go with two commands"
                                                        : "install libdw-dev");
}

/* `innocent` is a loop around an inlined call. */
static void libdw_and_objdump_describe_a_function(void **state) {
    (void)state;
    if (!binary_check_support(NULL))
        skip_because("abba was built without libdw");
    g_auto(Run) names = run_shell("nm '%s' | grep ' innocent$'", scratch_path("old"));
    Symbols *symbols = symbols_new();
    Object *object = symbols_open(symbols, scratch_path("old"), true);
    g_autoptr(GArray) code =
        disassemble(symbols_site(symbols, object, g_ascii_strtoull(names.out, NULL, 16)), NULL);
    guint inlined = 0, jumps_back = 0;
    for (guint i = 0; i < code->len; i++) {
        const Instruction *instruction = &g_array_index(code, Instruction, i);
        const Site *site = symbols_site(symbols, object, instruction->address);
        assert_string_equal(site_function(site)->function, "innocent");
        inlined += g_str_equal(site_frame(site, 0)->function, "stir");
        jumps_back += instruction->target && instruction->target < instruction->address;
    }
    assert_true(inlined >= 4);
    assert_int_equal(jumps_back, 1);
    symbols_free(symbols);
}

/* A virtual machine seldom has hardware counters, so the kernel's own stand in for them. */
static void events_are_counted_or_their_absence_is_explained(void **state) {
    (void)state;
    if (!binary_check_support(NULL))
        skip_because("abba was built without libdw");
    g_autofree char *folder = g_path_get_dirname(g_getenv("ABBA"));
    g_autofree char *library = g_build_filename(folder, "abba-sampler.so", NULL);
    g_auto(Sampling) sampling = {.library = library};
    assert_true(sampling_open(&sampling, 0, NULL));
    sampling.ledger->events[0].type = sampling.ledger->events[1].type = PERF_TYPE_SOFTWARE;
    sampling.ledger->events[0].config = PERF_COUNT_SW_TASK_CLOCK;
    sampling.ledger->events[1].config = G_MAXUINT32;
    g_auto(GStrv) environment = sampling_environment(&sampling, NULL, 1, true);
    assert_true(g_spawn_sync(NULL, (char *[]){(char *)scratch_path("new"), NULL}, environment,
                             G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    const Totals *totals = &sampling.ledger->totals[1];
    assert_int_not_equal(totals->event_errors[1], 0);
    if (totals->event_errors[0])
        skip_because("perf_event_open is not allowed here");
    /* The second thread does most of the work. */
    assert_true(totals->events[0] > 2 * totals->cpu_ns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slower_module_prints_the_command_that_explains_it),
        cmocka_unit_test(a_commands_threads_and_children_are_sampled),
        cmocka_unit_test(a_program_is_sampled_in_whole_runs),
        cmocka_unit_test(short_threads_are_pointed_out),
        cmocka_unit_test(what_a_binary_lacks_is_said),
        cmocka_unit_test(a_wrong_side_is_not_explained),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(libdw_and_objdump_describe_a_function),
        cmocka_unit_test(events_are_counted_or_their_absence_is_explained),
    };
    return cmocka_run_group_tests(tests, build, forget);
}
