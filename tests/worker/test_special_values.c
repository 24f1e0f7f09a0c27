/* `abba check` on special values: what it finds, how small it makes it, and the replay; and the
 * errors that stay inside a tolerance. */
#include "support/project.h"

#define CHECK "$ABBA check --side specials.so --seed 1"
#define BUILD "gcc -O1 -fvisibility=hidden -shared -fPIC -Iinclude "

static int setup(void **state) {
    project_setup(state);
    g_autofree char *source = read_file("tests/worker/fixtures/specials.c");
    g_autofree char *header = read_file("tests/release-0.1.0/frozen/abba.h.frozen");
    scratch_file("project/specials.c", source);
    scratch_file("project/released/abba.h", header);
    scratch_file("project/long.suite", "negate n=1000\n");
    expect(BUILD "specials.c -lm -o specials.so", 0, "");
    return 0;
}

/* The lines from the first failure's cause to its inputs. The caller frees them. */
static char *finding_in(const char *report) {
    const char *start = strstr(strstr(report, "FAILED"), ": ");
    return g_strndup(start, (strstr(start, "        replay:") ?: strstr(start, "check:")) - start);
}

static void assert_shrunk_and_replayed(const char *command, const char *const *parts) {
    g_autofree char *report = output_of(command, 3), *finding = finding_in(report);
    for (; *parts; parts++)
        assert_contains(finding, *parts);
    assert_contains(report, "replay: ");
    const char *line = strstr(report, "replay: ") + strlen("replay: ");
    g_autofree char *replay = g_strndup(line, strcspn(line, "\n"));
    g_autofree char *again = output_of(replay, 3), *found_again = finding_in(again);
    assert_string_equal(finding, found_again);
}
#define FINDS(command, ...) assert_shrunk_and_replayed(command, (const char *[]){__VA_ARGS__, NULL})

static void each_kind_is_found_at_its_least_input(void **state) {
    (void)state;
    FINDS(CHECK " --version zeros", "gives -0 ", "(negate n=1, 1 thread, zeros)", "x = 0\n");
    FINDS(CHECK " --version subnormals", "(negate n=1, 1 thread, subnormals)");
    FINDS(CHECK " --version infinities", "(negate n=1, 1 thread, infinities)", "inf\n");
    FINDS(CHECK " --version nans", "(negate n=1, 1 thread, nans)", "nan\n");
    FINDS(CHECK " --filter negate@extremes", "(negate n=1, 1 thread, extremes)", "e+38\n");
    FINDS(CHECK " --filter mean@extremes", "(mean n=1, 1 thread, extremes)", "x = 214748364");
    FINDS(CHECK " --version cancellation", "(variance n=2, 1 thread, cancellation)");
}

static void any_failure_is_shrunk(void **state) {
    (void)state;
    FINDS(CHECK " --version crashes", "crashed", "(negate n=2, 1 thread, nans)", "x = 0.5, ");
    FINDS(CHECK " --version skips", "y[0] was never written (negate n=1,");
    FINDS(CHECK " --version seventeen", "(negate n=17, 1 thread)", "x = 0.5 (x17)\n");
}

static void a_suite_s_cases_get_them_too(void **state) {
    (void)state;
    FINDS(CHECK " long --version nans", "(negate n=1, 1 thread, nans)");
    FINDS(CHECK " long --version seventeen", "(negate n=17, 1 thread)");
    expect(CHECK " long --version v1", 0, "also on 28 draws of special values");
    expect("echo negate n=3000000 >huge.suite;" CHECK " huge --version v1", 0, "too large for");
}

static void right_kernels_pass_whichever_nan_they_give(void **state) {
    (void)state;
    expect(CHECK " --version v1", 0, "negate@v1: 60 shapes, and 60 with special values");
    expect(CHECK " --version masked", 0, "60 with special values");
}

static void nothing_outside_the_domain_is_tried(void **state) {
    (void)state;
    expect(BUILD "-DDECLARED=ABBA_INFINITIES specials.c -lm -o narrow.so", 0, "");
    expect("$ABBA check --side narrow.so --seed 1 --version nans --values all", 0, "60 with");
    expect("$ABBA check --side narrow.so --seed 1 --version infinities", 3, "infinities)");
    expect(CHECK " --version nans --values 'Zeros, infinities'", 0, "60 with");
    expect(CHECK " --version nans --values none", 0, "60 shapes\n");
}

static void interface_1_gets_them_only_by_the_flag(void **state) {
    (void)state;
    scratch_file("project/old.c",
                 "#include <abba.h>\n"
                 "#define X(i) ((const float *)c->buffers[0])[i]\n"
                 "static const char *sizes(const int64_t *p, abba_layout *l) {\n"
                 "    l->elements[0] = l->elements[1] = p[0]; return NULL; }\n"
                 "static void same(const abba_call *c, int b, int64_t first, int64_t count,\n"
                 "                 double *e, double *t) { while (count--) *e++ = X(first++); }\n"
                 "static void run(abba_call *c) { for (int i = 0; i < c->parameters[0]; i++)\n"
                 "    ((float *)c->buffers[1])[i] = X(i) > -1e30F ? X(i) : -1e30F; }\n"
                 "ABBA_OPERATOR(.name = \"copy\", .parameters = {{\"n\", 1}}, .describe = sizes,\n"
                 "    .buffers = {{\"x\"}, {\"y\", ABBA_OUTPUT}}, .reference = same);\n"
                 "ABBA_VERSION(.op = \"copy\", .name = \"v1\", .run = run);\n"
                 "ABBA_MODULE();\n");
    expect("gcc -shared -fPIC -Ireleased old.c -o old.so", 0, "");
    expect("$ABBA check --side old.so --seed 1", 0, "copy@v1: 60 shapes\n");
    expect("$ABBA check --side old.so --seed 1 --values zeros,subnormals", 0, "60 with");
    FINDS("$ABBA check --side old.so --seed 1 --values nans", "(copy n=1, 1 thread, nans)");
}

static void bad_flags_are_refused(void **state) {
    (void)state;
    expect(CHECK " --values nan", 2, "cancellation; not 'nan'");
    expect(CHECK " --values ''", 2, "--values takes");
    expect(CHECK " --replay 'negate n=3'", 2, "--replay takes a case and its draw");
    expect(CHECK " --replay 'negate n=3 draw=1.1.0.0'", 2, "--replay takes a case and its draw");
    expect(CHECK " --replay 'negate n=0 draw=1.1.0.0.0.0.0.0.0.0'", 2, "nothing was checked");
}

static void each_side_s_error_is_in_every_report(void **state) {
    (void)state;
    scratch_file("project/rough.suite", "modelled n=100\nreferenced n=100\n");
    expect("$ABBA perf rough --before specials.so@v1 --after specials.so@coarse --rounds 1 "
           "--threads 1 2>&1 --out out | grep -c ' 9.5e-07 → 0.0078'",
           0, "2");
    expect("grep -c ', largest error 9.5e-07 → 0.0078' out/junit.xml", 0, "2");
    expect("grep -c 'error 9.5e-07<.*error 0.0078<' out/report.html", 0, "2");
    expect("grep -c '\"largest_error\": 0.0078125,' out/report.json", 0, "2");
    expect("grep -c '\"tolerance_used\": 0.5$' out/report.json", 0, "2");
    expect("$ABBA compare out/samples.log", 0,
           "(accuracy): modelled/n=100: its largest error went from 9.5e-07 to 0.0078, and from "
           "0.0061% of the tolerance to 50%");
    expect("$ABBA show out/samples.log | grep -c ' 0.0078$'", 0, "2");
    g_autofree char *better =
        output_of("$ABBA rank rough specials.so@coarse specials.so@v1 --rounds 1 --threads 1", 0);
    assert_contains(better, " 0.0078");
    assert_contains(better, " 9.5e-07");
    assert_lacks(better, "accuracy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_found_at_its_least_input),
        cmocka_unit_test(any_failure_is_shrunk),
        cmocka_unit_test(a_suite_s_cases_get_them_too),
        cmocka_unit_test(right_kernels_pass_whichever_nan_they_give),
        cmocka_unit_test(nothing_outside_the_domain_is_tried),
        cmocka_unit_test(interface_1_gets_them_only_by_the_flag),
        cmocka_unit_test(bad_flags_are_refused),
        cmocka_unit_test(each_side_s_error_is_in_every_report),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}
