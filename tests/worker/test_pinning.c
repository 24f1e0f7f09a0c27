#include "support/test.h"
#include "worker/pinning.h"

static cpu_set_t random_cpus(GRand *random, int count) {
    cpu_set_t cpus = {0};
    int span = g_rand_int_range(random, count, CPU_SETSIZE + 1);
    while (CPU_COUNT(&cpus) < count) {
        int cpu = g_rand_int_range(random, 0, span);
        CPU_SET(cpu, &cpus);
    }
    return cpus;
}

static void a_thread_for_each_cpu_gets_its_own_and_other_counts_get_none(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 1; count <= CPU_SETSIZE; count += count < 130 ? 1 : 149) {
        cpu_set_t allowed = random_cpus(random, count), taken = {0};
        int first = g_rand_int_range(random, 0, CPU_SETSIZE);
        for (int i = 0; i < count; i++) {
            int cpu = pinning_cpu(&allowed, first, count, i);
            assert_in_range(cpu, 0, CPU_SETSIZE - 1);
            CPU_SET(cpu, &taken);
            assert_int_equal(pinning_cpu(&allowed, cpu, count, 0), cpu);
            assert_int_equal(pinning_cpu(&allowed, first, count + 1, i), -1);
            assert_int_equal(pinning_cpu(&allowed, first, g_rand_int_range(random, 0, count), i),
                             -1);
        }
        assert_true(CPU_EQUAL(&taken, &allowed));
        assert_int_equal(pinning_cpu(&allowed, first, count, count), -1);
        assert_int_equal(pinning_cpu(&allowed, -1, count, 0), -1);
    }
}

/* Runs a round after the shell's `prefix`. `expected` is what the two sides recorded, sorted. */
static void assert_round(const char *prefix, const char *team, const char *before,
                         const char *threads, const char *expected) {
    g_autofree char *suite = g_strdup_printf("affinity team=%s\n", team);
    const char *record = scratch_file("record", "");
    g_auto(Run) run = run_shell(
        "unset OMP_PROC_BIND OMP_PLACES GOMP_CPU_AFFINITY KMP_AFFINITY; export AFFINITY='%s'; "
        "%s \"$ABBA\" perf '%s' --before \"$AFFINITY_MODULE@%s\" --after \"$AFFINITY_MODULE@v1\" "
        "--threads %s --rounds 1 >&2 && LC_ALL=C sort \"$AFFINITY\" | xargs",
        record, prefix, scratch_file("suite", suite), before, threads);
    assert_status(run, 0);
    if (!g_str_equal(expected, g_strchomp(run.out)))
        fail_msg("%s, %s, %s threads beside %s: '%s', not '%s'", prefix, team, threads, before,
                 run.out, expected);
}

#define ON(cpus) "ABBA_WORKER=\"$PRETEND_WORKER\" CPUS=" #cpus

static void a_team_that_fills_the_cpus_is_pinned(void **state) {
    (void)state;
    assert_round(ON(1), "steady", "v1", "1", "1 apart 1 apart");
    assert_round(ON(2), "steady", "v1", "2", "2 apart 2 apart");
    assert_round(ON(3), "steady", "v1", "3", "3 apart 3 apart");
    assert_round(ON(64), "steady", "v1", "64", "64 apart 64 apart");
    assert_round(ON(5), "steady", "v1", "1,5", "1 apart 5 apart");
}

/* The first is a container whose quota is 2 CPUs of the host's 64. */
static void other_teams_are_left_to_the_scheduler(void **state) {
    (void)state;
    assert_round(ON(64), "steady", "v1", "2", "0 apart 0 apart");
    assert_round(ON(3), "steady", "v1", "4", "0 apart 0 apart");
    assert_round(ON(3), "steady", "v1", "1", "0 apart 0 apart");
}

static void no_new_thread_inherits_one_cpu(void **state) {
    (void)state;
    assert_round(ON(5), "steady", "v1", "3,5", "0 apart 0 apart");
    assert_round(ON(5), "steady", "v1", "5,3", "0 apart 0 apart");
    assert_round(ON(5), "varying", "v1", "5", "0 apart 0 apart");
    assert_round(ON(5), "varying", "own", "5", "0 apart 0 apart");
}

static void a_round_that_replaced_a_thread_is_timed_again_unpinned(void **state) {
    (void)state;
    assert_round(ON(5), "varying_later", "v1", "5", "0 crowded 0 crowded");
}

/* The fixture's "own" pool is really OpenMP's, so there the caller alone is free. */
static void beside_another_pool_the_caller_is_freed_after_each_slice(void **state) {
    (void)state;
    assert_round(ON(2), "steady", "own", "2", "1 apart 2 apart");
    assert_round(ON(5), "steady", "own", "5", "4 apart 5 apart");
}

static void the_users_binding_stands(void **state) {
    (void)state;
    assert_round(ON(2) " OMP_PROC_BIND=false", "steady", "v1", "2", "0 apart 0 apart");
    assert_round(ON(2) " OMP_PLACES=sockets", "steady", "own", "2", "0 apart 0 apart");
}

static void this_machines_cpus_are_really_taken(void **state) {
    (void)state;
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    int cpus = CPU_COUNT(&allowed);
    if (cpus == 1)
        skip_because("there is one CPU");
    g_autofree char *threads = g_strdup_printf("%d", cpus);
    g_autofree char *expected = g_strdup_printf("%d apart %d apart", cpus, cpus);
    assert_round("", "steady", "v1", threads, expected);
    assert_round("", "steady", "v1", "1", "0 apart 0 apart");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_for_each_cpu_gets_its_own_and_other_counts_get_none),
        cmocka_unit_test(a_team_that_fills_the_cpus_is_pinned),
        cmocka_unit_test(other_teams_are_left_to_the_scheduler),
        cmocka_unit_test(no_new_thread_inherits_one_cpu),
        cmocka_unit_test(a_round_that_replaced_a_thread_is_timed_again_unpinned),
        cmocka_unit_test(beside_another_pool_the_caller_is_freed_after_each_slice),
        cmocka_unit_test(the_users_binding_stands),
        cmocka_unit_test(this_machines_cpus_are_really_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
