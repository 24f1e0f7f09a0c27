/* The tool and its worker on a device, end to end: the fake one of fixtures/fake_device.c, whose
 * clock is a counter, and the faulty launches of fixtures/launches.cu. */
#include "cuda/report.h"

static Run perf(const char *cases, const char *before, const char *after, const char *flags) {
    return run_shell("$ABBA perf %s --device gpu --before $FAKE_MODULE@%s --after $FAKE_MODULE@%s "
                     "--rounds 5 --format json %s",
                     scratch_file("suite", cases), before, after, flags);
}

static void times_come_from_the_devices_clock(void **state) {
    (void)state;
    g_auto(Run) run = perf("reverse n=100\n", "reverse_twice", "reverse", "");
    assert_status(run, 0);
    assert_field(&run, "/results/0/name", "reverse/n=100/device=gpu");
    assert_field(&run, "/results/0/verdict", "faster");
    assert_number(&run, "/results/0/ratio", 0.5);
    assert_number(&run, "/results/0/after/median_ns", 100000);
}

static void cold_flushes_before_each_call(void **state) {
    (void)state;
    g_auto(Run) run = perf("reverse n=100\n", "reverse", "reverse", "--cold");
    assert_status(run, 0);
    assert_number(&run, "/results/0/before/median_ns", 300000);
    assert_number(&run, "/results/0/after/median_ns", 300000);
}

static void a_pass_over_the_suite_opens_the_device_once(void **state) {
    (void)state;
    const char *path = scratch_file("openings", "");
    g_auto(Run) run = run_shell("FAKE_DEVICE_OPENINGS=%s $ABBA run %s --device gpu --rounds 3 "
                                "--side $FAKE_MODULE@reverse -o -",
                                path, scratch_file("suite", "reverse n=1,2,3,4,5,6\n"));
    assert_status(run, 0);
    assert_contains(run.out, "\ngpu: a fake device\n");
    /* One opening describes the device, and then there is one for each pass. */
    g_autofree char *openings = read_file(path);
    assert_int_equal(strlen(openings), 1 + 3);
}

static void a_fault_fails_its_own_case_alone(void **state) {
    (void)state;
    g_auto(Run) run = perf("reverse n=2,3,4\n", "reverse", "fault_if_odd", "");
    assert_status(run, 3);
    assert_field(&run, "/results/0/verdict", "same");
    assert_field(&run, "/results/1/verdict", "failed");
    assert_field(&run, "/results/1/reason", "an illegal memory access");
    assert_field(&run, "/results/2/verdict", "same");
}

static void an_oversized_launch_is_failed_and_gets_no_time(void **state) {
    (void)state;
    g_auto(Run) run = perf("reverse n=100\n", "reverse", "oversized", "");
    assert_status(run, 3);
    assert_field(&run, "/results/0/verdict", "failed");
    assert_field(&run, "/results/0/reason", "2048x1x1 threads failed: invalid configuration");
    assert_field(&run, "/results/0/ratio", "null");
}

static void each_faulty_version_is_caught(void **state) {
    (void)state;
    static const char *const lines[] = {
        "ok +reverse@reverse:",
        "ok +reverse@right:",
        "FAILED +reverse@do_nothing: out.0. was never written",
        "FAILED +reverse@overrun: wrote past the end of buffer 'out'",
        "FAILED +reverse@change_input: changed its input 'in'",
        "FAILED +reverse@too_tall: invalid configuration",
        "FAILED +reverse@too_greedy: invalid configuration",
        "FAILED +reverse@no_barrier: out",
        "FAILED +reverse@partial_barrier: .*threads disagree",
        "FAILED +reverse@partial_shuffle: .*threads disagree",
        "FAILED +reverse@misaligned_load: (crashed|called exit)",
        "FAILED +reverse@misaligned_store: (crashed|called exit)",
    };
    g_auto(Run) run = run_shell("$ABBA check --device gpu --side $FAKE_MODULE --seed 1 --shapes 8");
    assert_status(run, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (!g_regex_match_simple(lines[i], run.out, 0, 0))
            fail_msg("no line like \"%s\" in:\n%s", lines[i], run.out);
}

static void an_absent_device_skips_with_its_reason(void **state) {
    (void)state;
    g_setenv("FAKE_DEVICE_ABSENT", "1", TRUE);
    g_auto(Run) run = perf("reverse n=100\n", "reverse", "reverse", "");
    g_unsetenv("FAKE_DEVICE_ABSENT");
    assert_status(run, 2);
    assert_field(&run, "/results/0/verdict", "skipped");
    assert_field(&run, "/results/0/reason", "the fake device is unplugged");
}

/* Two openings describe the sides, and the third runs the first round. */
static void a_device_that_is_lost_fails_its_cases(void **state) {
    (void)state;
    static const char *const ways[] = {"FAKE_DEVICE_GONE_AT", "FAKE_DEVICE_DEAF_AT"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_setenv("FAKE_DEVICE_OPENINGS", scratch_file("openings", ""), TRUE);
        g_setenv(ways[i], "4", TRUE);
        g_auto(Run) run = perf("reverse n=2,3\n", "reverse", "reverse", "--device cpu,gpu");
        g_unsetenv(ways[i]);
        g_unsetenv("FAKE_DEVICE_OPENINGS");
        assert_status(run, 3);
        assert_field(&run, "/results/2/reason", "the gpu was lost");
        assert_field(&run, "/results/3/verdict", "failed");
    }
}

static void cheats_fail_on_a_device_too(void **state) {
    (void)state;
    static const char *const cheats[][2] = {{"remember", "after its inputs changed"},
                                            {"err_one_in_seven", "on a later call"},
                                            {"err_when_timed", "in a timed call"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cheats); i++) {
        g_auto(Run) run = perf("reverse n=100\n", "reverse", cheats[i][0], "");
        assert_status(run, 3);
        assert_field(&run, "/results/0/reason", cheats[i][1]);
    }
}

static void in_place_buffers_and_any_type_work_on_a_device(void **state) {
    (void)state;
    g_auto(Run) run = perf("accumulate n=100\n", "once", "once", "");
    assert_status(run, 0);
    assert_number(&run, "/results/0/after/median_ns", 100000);
    g_auto(Run) wrong = perf("accumulate n=100\n", "once", "twice", "");
    assert_status(wrong, 3);
    assert_field(&wrong, "/results/0/reason", "the model");
}

static void under_a_sanitizer_buffers_have_no_slack(void **state) {
    (void)state;
    static const char *const sizes[][2] = {{"", "8592 8592 "},
                                           {"NV_SANITIZER_INJECTION_PORT_BASE=1", "400 400 "},
                                           {"ABBA_NO_SLACK=1", "400 400 "}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const char *path = scratch_file("sizes", "");
        g_auto(Run) run = run_shell(
            "%s FAKE_DEVICE_SIZES=%s $ABBA check %s --device gpu --side $FAKE_MODULE@reverse",
            sizes[i][0], path, scratch_file("suite", "reverse n=100\n"));
        assert_status(run, 0);
        g_autofree char *found = read_file(path);
        assert_string_equal(found, sizes[i][1]);
    }
}

static void builds_are_for_the_gpus_that_are_here(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"75 80 86 90 100 110 120 121", "No devices were found", "75 80 90 100 110 120\n"},
        {"50 70 75 80 89 90", "", "75 80 90\n"},
        {"75 80 86 90 100 120", "7.5", "75\n"},
        {"75 80 86 90 100 120", "12.0 8.6 8.6", "86 120\n"},
        {"75 80 90 100 120", "10.3", "100\n"},
        {"75 80 90", "7.0", "75 80 90\n"},
    };
    const char *nvcc = scratch_file("bin/nvcc", "#!/bin/sh\nprintf 'sm_%s\\n' $KNOWN\n");
    scratch_file("bin/nvidia-smi", "#!/bin/sh\nprintf '%s\\n' $PRESENT\n");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Run) run = run_shell("bin=%s; chmod +x $bin/*; KNOWN='%s' PRESENT='%s' "
                                    "PATH=$bin:$PATH kernels/cuda/architectures %s",
                                    scratch_path("bin"), rows[i][0], rows[i][1], nvcc);
        assert_string_equal(run.out, rows[i][2]);
    }
}

static void one_report_shows_both_devices(void **state) {
    (void)state;
    g_auto(Run) run = perf("reverse n=100\n", "reverse", "reverse", "--device cpu,gpu");
    assert_in_range(run.status, 0, 1);
    assert_field(&run, "/results/0/before/samples", "5");
    assert_field(&run, "/results/1/name", "/device=gpu");
    assert_number(&run, "/results/1/after/median_ns", 100000);
}

static void strict_refuses_an_absent_device(void **state) {
    (void)state;
    g_setenv("FAKE_DEVICE_ABSENT", "1", TRUE);
    /* The margin makes the CPU's case the same. */
    g_auto(Run) plain =
        perf("reverse n=100\n", "reverse", "reverse", "--device cpu,gpu --margin 90");
    g_auto(Run) strict =
        perf("reverse n=100\n", "reverse", "reverse", "--device cpu,gpu --margin 90 --strict");
    g_unsetenv("FAKE_DEVICE_ABSENT");
    assert_status(plain, 0);
    assert_field(&plain, "/warnings", "nothing ran on it: the fake device is unplugged");
    assert_status(strict, 1);
}

static void without_nvcc_gpu_cases_are_skipped(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("NVCC=no-such-nvcc $ABBA perf %s --device gpu --before @cublas",
                                scratch_file("suite", "contraction m=2 k=2 n=2\n"));
    assert_status(run, 2);
    assert_contains(run.out, "skipped");
    assert_contains(run.out, "no-such-nvcc was not found");
    g_auto(Run) plain = run_shell("NVCC=no-such-nvcc $ABBA perf %s --device gpu --before @v1",
                                  scratch_path("suite"));
    assert_status(plain, 2);
    assert_contains(plain.out, "no-such-nvcc was not found");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_come_from_the_devices_clock),
        cmocka_unit_test(cold_flushes_before_each_call),
        cmocka_unit_test(a_pass_over_the_suite_opens_the_device_once),
        cmocka_unit_test(a_fault_fails_its_own_case_alone),
        cmocka_unit_test(an_oversized_launch_is_failed_and_gets_no_time),
        cmocka_unit_test(each_faulty_version_is_caught),
        cmocka_unit_test(an_absent_device_skips_with_its_reason),
        cmocka_unit_test(a_device_that_is_lost_fails_its_cases),
        cmocka_unit_test(cheats_fail_on_a_device_too),
        cmocka_unit_test(in_place_buffers_and_any_type_work_on_a_device),
        cmocka_unit_test(under_a_sanitizer_buffers_have_no_slack),
        cmocka_unit_test(builds_are_for_the_gpus_that_are_here),
        cmocka_unit_test(one_report_shows_both_devices),
        cmocka_unit_test(strict_refuses_an_absent_device),
        cmocka_unit_test(without_nvcc_gpu_cases_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
