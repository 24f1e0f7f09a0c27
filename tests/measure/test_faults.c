#include "support/project.h"

#include "system/cgroup.h"

#include <math.h>

/* Starts abba on a case that runs and then one that hangs, and waits until it is in the hang: the
 * same worker is seen for a whole second. Sets $tool and $worker. */
#define HANGING(arguments)                                                                      \
    "echo twice n=100 fault=none,hang >hangs; $ABBA " arguments " >report 2>errors & tool=$!; " \
    "seen=0; while [ $seen -lt 10 ]; do sleep 0.1; last=$worker; worker=; "                     \
    "read -r worker rest </proc/$tool/task/$tool/children; kill -0 $tool || exit 99; "          \
    "if grep -qs '^Name:.abba-worker' /proc/$worker/status && [ \"$worker\" = \"$last\" ] && "  \
    "grep -qs '^State:.S' /proc/$worker/status; then seen=$((seen + 1)); else seen=0; fi; done; "
#define WORKER_GONE                                                             \
    "for i in $(seq 100); do grep -qs '^State:.[RSD]' /proc/$worker/status || " \
    "{ echo gone; break; }; sleep 0.1; done; "

static void an_interrupt_reports_and_saves_the_finished_rounds(void **state) {
    (void)state;
    g_auto(Run) run = in_project(
        HANGING("perf hangs --before @v1 --after @broken --out out") "kill -INT $tool; wait $tool; "
                                                                     "echo exit $?; " WORKER_GONE
                                                                     "cat report out/samples.log");
    assert_contains(run.out, "exit 130\ngone\n");
    assert_contains(run.out, "the run was interrupted");
    assert_contains(run.out, "\nBenchmarktwice/n=100/fault=none ");
}

static void an_interrupt_leaves_an_earlier_log_alone(void **state) {
    (void)state;
    g_auto(Run) run = in_project("echo precious >old.log; " HANGING(
        "run hangs --side @broken -o old.log") "kill -INT $tool; wait $tool; cat old.log "
                                               "old.log.partial");
    assert_contains(run.out, "precious\nabba-format: 1");
}

static void a_second_run_waits_and_a_kill_leaves_nothing_behind(void **state) {
    (void)state;
    g_auto(Run) run = in_project("echo precious >old.log; " HANGING(
        "run hangs --side @broken -o old.log") "$ABBA run quick --rounds 1 -o second.log 2>second "
                                               "& next=$!; "
                                               "for i in $(seq 300); do grep -qs waiting second && "
                                               "break; sleep 0.1; done; "
                                               "[ -e second.log ] || echo held; kill -KILL "
                                               "$tool; " WORKER_GONE
                                               "wait $next && cat old.log second");
    assert_contains(run.out, "held\ngone\nprecious\nabba: another run is measuring");
}

/* The tool may create no file of a size, once it is measuring: as on a full disk. */
static void a_failed_write_leaves_no_half_file(void **state) {
    (void)state;
    g_auto(Run) run = in_project("trap '' XFSZ; mkdir kept; echo precious >kept/old.log; " HANGING(
        "run hangs --side @broken -o kept/new.log") "prlimit --pid $tool --fsize=200; kill -KILL "
                                                    "$worker; wait $tool; echo exit $?; ls kept; "
                                                    "cat errors");
    assert_contains(run.out, "exit 2\nold.log\nabba: ");
}

static void a_rebuild_does_not_reach_a_running_comparison(void **state) {
    (void)state;
    g_auto(Run) run = in_project(
        "cp $(make -sf kernels/build.mk side | sed -n '1s/^module //p') m.so; "
        "echo twice n=100 fault=none,hang,lazy >three; " HANGING(
            "run three --side m.so@broken -o -") "echo junk >new; mv new m.so; kill -KILL $worker; "
                                                 "wait $tool; cat report");
    assert_contains(run.out, "\nBenchmarktwice/n=100/fault=lazy ");
}

static void too_many_threads_get_a_warning(void **state) {
    (void)state;
    g_auto(Run) run =
        in_project("$ABBA perf quick --before @v1 --rounds 1 --threads $(($(nproc --all) + 1))");
    assert_contains(run.out, "threads exceed the");
}

static void container_limits_are_read_from_either_version(void **state) {
    (void)state;
    scratch_file("two/a/cpu.max", "150000 100000\n");
    scratch_file("two/a/b/cpu.max", "max 100000\n");
    scratch_file("two/a/b/memory.max", "1000\n");
    scratch_file("two/a/b/memory.current", "700\n");
    scratch_file("two/a/b/memory.stat", "anon 500\ninactive_file 200\n");
    CgroupLimits two = cgroup_limits(scratch_file("member", "0::/a/b\n"), scratch_path("two"));
    assert_close(two.cpus, 1.5, 0);
    assert_close(two.free_bytes, 500, 0);

    scratch_file("one/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    scratch_file("one/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    CgroupLimits one =
        cgroup_limits(scratch_file("member", "3:cpu,cpuacct:/x\n"), scratch_path("one"));
    assert_close(one.cpus, 0.5, 0);
    assert_true(isinf(one.free_bytes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_reports_and_saves_the_finished_rounds),
        cmocka_unit_test(an_interrupt_leaves_an_earlier_log_alone),
        cmocka_unit_test(a_second_run_waits_and_a_kill_leaves_nothing_behind),
        cmocka_unit_test(a_failed_write_leaves_no_half_file),
        cmocka_unit_test(a_rebuild_does_not_reach_a_running_comparison),
        cmocka_unit_test(too_many_threads_get_a_warning),
        cmocka_unit_test(container_limits_are_read_from_either_version),
    };
    return cmocka_run_group_tests(tests, project_setup, NULL);
}
