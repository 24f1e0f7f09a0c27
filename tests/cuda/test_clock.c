/* abba_cuda.h's device, end to end, on the shim's streams: fixtures/clocked.cu. There a kernel
 * takes 1.5 µs and what it spends, and a launch takes the host 4 µs. */
#include "cuda/report.h"

static Run perf(const char *settings, int ns, const char *before, const char *after,
                const char *flags) {
    g_autofree char *line = g_strdup_printf("negate ns=%d\n", ns);
    return run_shell("LD_LIBRARY_PATH=$SHIM_FOLDER %s $ABBA perf %s --device gpu --rounds 2 "
                     "--before $SHIM_FOLDER/clocked.so@%s --after $SHIM_FOLDER/clocked.so@%s "
                     "--format json %s",
                     settings, scratch_file("suite", line), before, after, flags);
}

static void assert_times(const Run *run, double before_ns, double after_ns, double share) {
    assert_near(run, "/results/0/before/median_ns", before_ns, share);
    assert_near(run, "/results/0/after/median_ns", after_ns, share);
}

static void work_in_any_stream_is_timed(void **state) {
    (void)state;
    static const char *const versions[] = {"blocking", "non_blocking"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_auto(Run) run = perf("", 198500, "v1", versions[i], "");
        assert_times(&run, 200000, 200000, 1e-4);
        assert_field(&run, "/config/after/gpu-gate", "works");
        assert_lacks(run.out, "ungated");
    }
}

static void without_a_gate_it_is_still_timed_and_the_report_says_so(void **state) {
    (void)state;
    static const char *const causes[][2] = {{"SHIM_DRIVER=12040", "CUDA 12.5"},
                                            {"SHIM_BROKEN=cuCtxWaitEvent", "failed its test"},
                                            {"SHIM_BROKEN=cuCtxRecordEvent", "failed its test"},
                                            {"CUDA_LAUNCH_BLOCKING=1", "failed its test"}};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_auto(Run) run = perf(causes[i][0], 998500, "v1", "non_blocking", "");
        assert_times(&run, 1e6, 1e6, 0.03);
        assert_field(&run, "/config/after/gpu-gate", causes[i][1]);
        assert_field(&run, "/warnings", "\"ungated\"");
    }
}

static void a_small_kernel_is_not_timed_at_the_rate_of_launching(void **state) {
    (void)state;
    g_auto(Run) run = perf("", 500, "v1", "dawdles", "");
    assert_times(&run, 2000, 2000, 1e-4);
    assert_field(&run, "/warnings", "\"launch-bound\"");
    assert_field(&run, "/warnings", "after ");
    g_auto(Run) large = perf("", 5000000, "v1", "v1", "");
    assert_lacks(large.out, "launch-bound");
}

static void a_call_that_waits_takes_the_gate_from_both_sides(void **state) {
    (void)state;
    g_auto(Run) run = perf("", 500, "v1", "waits", "");
    assert_times(&run, 4000, 14000, 0.03);
    assert_field(&run, "/warnings", "\"ungated\"");
}

static void persisting_lines_serve_only_their_own_side(void **state) {
    (void)state;
    g_auto(Run) run = perf("", 100000, "v1", "persists", "");
    assert_times(&run, 101500, 51500, 1e-4);
    g_auto(Run) swapped = perf("", 100000, "persists", "v1", "");
    assert_times(&swapped, 51500, 101500, 1e-4);
    g_auto(Run) cold = perf("", 100000, "v1", "persists", "--cold");
    assert_times(&cold, 101500, 101500, 1e-4);
}

static void a_refused_launch_fails_its_own_side(void **state) {
    (void)state;
    g_auto(Run) after = perf("", 0, "v1", "refused", "");
    assert_status(after, 3);
    assert_field(&after, "/results/0/reason", "after: a launch or another call to the gpu failed");
    g_auto(Run) before = perf("", 0, "refused", "v1", "");
    assert_status(before, 3);
    assert_field(&before, "/results/0/reason", "before: a launch");
    assert_field(&before, "/results/0/reason", "invalid configuration");
}

static void clocks_are_recorded_and_disturbed_rounds_warned_of(void **state) {
    (void)state;
    g_auto(Run) calm = perf("FAKE_NVML='0x3 1'", 100000, "v1", "v1", "");
    assert_field(&calm, "/config/after/gpu-core-mhz", "1980");
    assert_field(&calm, "/config/before/gpu-memory-mhz", "2619");
    assert_field(&calm, "/config/after/gpu-throttling", "none");
    assert_lacks(calm.out, "\"throttled\"");
    assert_lacks(calm.out, "\"shared\"");
    g_auto(Run) busy = perf("FAKE_NVML='0x44 2'", 100000, "v1", "v1", "");
    assert_status(busy, 0);
    assert_field(&busy, "/config/after/gpu-core-mhz", "1410");
    assert_field(&busy, "/warnings", "throttled (power cap, hardware thermal) in 2 of 2 rounds");
    assert_field(&busy, "/warnings", "another process had the GPU open in 2 of 2 rounds");
    g_auto(Run) unknown = perf("", 100000, "v1", "v1", "");
    assert_status(unknown, 0);
    assert_lacks(unknown.out, "gpu-throttling");
}

/* The delay's own kernel adds 1.5 µs to a slice of 1 ms. */
static void a_slowdown_is_planted_on_the_device(void **state) {
    (void)state;
    g_auto(Run) run = run_shell("$ABBA calibrate %s --device gpu --side $SHIM_FOLDER/clocked.so@v1 "
                                "--plant 5 --passes 1 --no-usual --format json",
                                scratch_file("suite", "negate ns=98500\n"));
    assert_status(run, 0);
    assert_near(&run, "/levels/0/median_ratio", 1.05, 0.005);
    assert_field(&run, "/levels/0/flagged/count", "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_in_any_stream_is_timed),
        cmocka_unit_test(without_a_gate_it_is_still_timed_and_the_report_says_so),
        cmocka_unit_test(a_small_kernel_is_not_timed_at_the_rate_of_launching),
        cmocka_unit_test(a_call_that_waits_takes_the_gate_from_both_sides),
        cmocka_unit_test(persisting_lines_serve_only_their_own_side),
        cmocka_unit_test(a_refused_launch_fails_its_own_side),
        cmocka_unit_test(clocks_are_recorded_and_disturbed_rounds_warned_of),
        cmocka_unit_test(a_slowdown_is_planted_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
