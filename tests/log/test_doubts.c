/* What looks like a unit, a side or a figure and is another: each is read rightly or refused. */
#include "log/reading.h"

#define ROW(time) "BM_a   " #time " ns   1 ns   100\n"
#define SIDES "| op | old | new |\n|-|-|-|\n"
#define RATES(old, new) SIDES "| f | " old " | " new " |\n"
#define COMMAND(n, name, time) "Benchmark " #n ": " name "\n  Time (mean ± σ):  " time "\n"

static const LogHints lone = {.both = true};

static void a_rate_keeps_its_multiple(void **state) {
    (void)state;
    assert_readings(
        {RATES("500 krows/s", "2 Mrows/s"), "f=2000 | f=500"},
        {RATES("500 k rows/s", "2 MH/s"), "f=2000 | f=500"},
        {RATES("500 Keys/s", "2 Kkeys/s"), "f=2000000 | f=500000"},
        {RATES("80 Mb/s", "20 MB/s"), "f=100000000 | f=50000000"},
        {RATES("500 gflops", "1 tflops"), "f=2000 | f=1000"},
        {"| op | old (ops/s) | new (ops/s) |\n| f | 500k | 2M |\n", "f=2000 | f=500"},
        {RATES("1 Mcats/s", "2 Mcats/s"), "f (Mcats/s)=1000000000 | f (Mcats/s)=500000000"},
        {RATES("500 kcats/s", "2 Mcats/s"), "refused: not of one kind"},
        {RATES("500 mb/s", "2 GB/s"), "refused: not of one kind"},
        {RATES("500 ops/s", "2 MB/s"), "refused: not of one kind"});
}

static void a_change_undone_is_before(void **state) {
    (void)state;
    assert_hinted(
        &lone, {"Fix applied, this PR:\n" ROW(1) "This PR reverted:\n" ROW(2), "BM_a=2 | BM_a=1"},
        {"With the patch:\n" ROW(1) "Patch not applied:\n" ROW(2), "BM_a=2 | BM_a=1"},
        {"This commit reverted:\n" ROW(2) "master:\n" ROW(1), "refused: --sides"},
        {"Before reverting:\n" ROW(2) "After reverting:\n" ROW(1), "BM_a=2 | BM_a=1"},
        {"HEAD:\n" ROW(1) "HEAD~2:\n" ROW(2), "BM_a=2 | BM_a=1 [sides]"});
}

static void a_difference_or_a_parameter_is_no_side(void **state) {
    (void)state;
    assert_hinted(
        &lone, {"| op | old | latency saved |\n| f | 9 ns | 1 ns |\n", "refused: one side only"},
        {"| op | old | reduction |\n| f | 9 ns | 1 ns |\n", "refused: no header says"},
        {"| new tokens | old | new |\n| 8 | 9 ns | 1 ns |\n", "new tokens=8=9 | new tokens=8=1"});
}

static void hyperfine_has_sides_and_failures(void **state) {
    (void)state;
    assert_hinted(
        &lone,
        {COMMAND(1, "cc1 new.c", "2 ns") COMMAND(2, "cc2 main.c", "1 ns"),
         "cc2 main.c=2 | cc2 main.c=1 [sides]"},
        {COMMAND(1, "sh new.sh", "2 ns") COMMAND(2, "sh old.sh", "1 ns"),
         "sh new.sh=1 | sh new.sh=2"},
        {COMMAND(1, "at HEAD", "2 ns") COMMAND(2, "at HEAD^", "1 ns"),
         "at HEAD=1 | at HEAD=2 [sides]"},
        {COMMAND(1, "at HEAD~1", "2 ns") COMMAND(2, "at HEAD~3", "1 ns"), "refused: --sides"},
        {COMMAND(1, "a", "2 ns")
             COMMAND(2, "b", "1 ns") "\n  Warning: Ignoring non-zero exit code.\n",
         "b=2 | b=failed [sides]"});
}

#define FILES                                                          \
    "   │    a.txt    │    b.txt    │    c.txt    │\n"         \
    "   │   sec/op    │ sec/op  vs base │ sec/op  vs base │\n" \
    "All  1.0n ± 1%      2.0n ± 1%         3.0n ± 1%\n"

static void benchstat_figures_belong_to_their_place(void **state) {
    (void)state;
    const char *gaps = FILES "Old  4.0n ± 1%                        5.0n ± 1%\n"
                             "New                 6.0n ± 1%         7.0n ± 1%\n";
    assert_readings(
        {gaps, "All=1 Old=4 | All=2 New=6"},
        {FILES "Squeezed 4.0n ± 1%  5.0n ± 1%\n", "All=1 | All=2 [unread]"},
        {"name  old time/op  new time/op\nA  1ns  2ns\nB       3ns\n", "A=1 | A=2 [unread]"});
    LogHints third = {.sides = (char *[]){"b.txt", "c.txt"}, .both = true};
    assert_hinted(&third, {gaps, "All=2 New=6 | All=3 Old=5 New=7"});
}

static void a_name_has_its_own_unit(void **state) {
    (void)state;
    const char *mixed = SIDES "| wait (ns) | 4 | 2 |\n| served (req/ns) | 1 | 2 |\n| heap (MB) | 1 "
                              "| 9 |\n| hits | 1 | 9 |\n";
    const char *read =
        "wait (ns)=4 served (req/ns)=1 | wait (ns)=2 served (req/ns)=0.5 [unread unread]";
    assert_hinted(
        &lone, {mixed, read},
        {"| time (ns) | old | new |\n| f | 2 | 1 |\n| bandwidth | 1 | 2 |\n", "f=2 | f=1 [unread]"},
        {"| op | old (ns) | new (ns) |\n| f (ops/s) | 1 | 2 |\n", "refused: in doubt"},
        {"| n | 8 | 64 |\n|-|-|-|\n| old (ns) | 2 | 4 |\n| new (ns) | 1 | 3 |\n",
         "(ns), 8=2 (ns), 64=4 | (ns), 8=1 (ns), 64=3 [sides]"});
    LogHints seconds = {.unit = "s", .both = true};
    assert_hinted(&seconds, {mixed, read},
                  {"Old\nf: 2\nNew\nf: 1\n", "f=2000000000 | f=1000000000"});
}

static void each_mode_of_jmh_is_a_case(void **state) {
    (void)state;
    assert_readings(
        {"f  thrpt  0.5  ops/ns\nf  avgt  3.0  ns/op\n", "f (thrpt)=2 f (avgt)=3"},
        {"Old\nf  ss  9.0  ns/op\nNew\nf  avgt  3.0  ns/op\n", "f (ss)=9 | f (avgt)=3"});
}

static void markdown_needs_a_header(void **state) {
    (void)state;
    assert_readings({"| f | 1 ms | 2 ms | 3 ms |\n", "refused: no header says"},
                    {"| f | 1 ms | 2 ms | 300 |\n", "refused: no header says"},
                    {"| BM_f | 1 ns | 2 ns | 300 |\n", "BM_f=1"});
}

static void one_decimal_comma_settles_the_others(void **state) {
    (void)state;
    assert_hinted(&lone,
                  {"Old\nBM_a  0,5 us  0,5 us  9\nNew\nBM_a  1,250 us  1,250 us  9\n",
                   "BM_a=500 | BM_a=1250"},
                  {"Old\nreal\t1m1,000s\nNew\nreal\t0m2,250s\n", "time=6.1e+10 | time=2250000000"},
                  {"| op | Mean | Error |\n| f | 1,250 us | 0,002 us |\nNew\n| op | Mean |\n| f | "
                   "1,500 us |\n",
                   "f=1250 | f=1500 [sides]"},
                  {"Old\nBM_a  0,5 us  0,5 us  9\nNew\nBM_a  1.250 us  1.250 us  9\n",
                   "BM_a=500 | BM_a=1250"});
}

static void lists_and_labels_are_read(void **state) {
    (void)state;
    assert_hinted(
        &lone,
        {"Old\njobs: 7\nlimit (req/s): 0.0\nrate configured (RPS): 9\nwait (ns): 4\nCalls/sec: "
         "2\nNew\njobs: 8\nwait (ns): 2\nCalls/sec: 4\n",
         "wait (ns)=4 Calls/sec=500000000 | wait (ns)=2 Calls/sec=250000000"},
        {"Old\nget : 2 calls/second\nNew\nget : 4 calls/second\n", "get=500000000 | get=250000000"},
        {"Before: it took about 3 ns\nAfter: ~2 ns\n", "time=3 | time=2 [sides]"},
        {"Before: 3 ns\nAfter: a gain of 2 ns\n", "refused: whose time"},
        {"Old\nf: 3 ns per call, 9 allocs\nNew\nf: 2 ns per call, 8 allocs\n", "f=3 | f=2"},
        {"Old\nf: 3 ns per call\nNew\nf: 9 ns per batch\n", "f (call)=3 | f (batch)=9"},
        {"Old\nF: 3 ns, 9 ns warm\nNew\nF: 2 ns, 8 ns warm\n", "refused: whose time"},
        {"Old\nf  2.0k (± 1.0%) i/s - 9k in 5s\nNew\nf  4.0M (± 1.0%) i/s - 20M in 5s\n",
         "f=500000 | f=250"},
        {"Old\na  1.0s user 0.1s system 50% cpu 2.2 total\nNew\nb  1.0s user 0.1s system 99% cpu "
         "1.1 total\n",
         "time=2200000000 | time=1100000000"},
        {RATES("4 ns", "**2 ns** (2x)") "| alloc rate | 2 MB/s | 1 MB/s |\n", "f=4 | f=2"},
        {"| on | op | time |\n| old | f | 2 ns |\n| new | | 1 ns |\n", "f=2 | f=1 [sides]"},
        {"Old\nreal 0m3s\nreal 0m4s\nNew\nreal 2.0\nuser 1.0\nsys 0.1\n",
         "time=3000000000,4000000000 | time=2000000000"},
        {"| op | main | ours | op × | p-value (t) |\n| `f` 8 | 2 ns | 1 ns | 2 | 0.1 |\n",
         "`f` 8=2 | `f` 8=1"},
        {"Old\nelapsed: 3\nNew\nelapsed: 2\n", "elapsed=3 | elapsed=2 [unit]"},
        {"Old\nelapsed: 3\nNew\nelapsed: 2 ms\n", "elapsed (no unit)=3 | elapsed=2000000 [unit]"},
        {"Timing before, on a big input: 4 ns\nTiming after this change: 2 ns\n",
         "time=4 | time=2 [sides]"},
        {"| Branch | op | Mean |\n| #12 | f | 1 ns |\n| main | f | 2 ns |\n", "f=2 | f=1 [sides]"},
        {"| op | no-locks | master |\n| f | 1 ns | 2 ns |\n", "f=2 | f=1 [sides]"},
        {"| op | no-locks | no-waits | master |\n| f | 1 ns | 3 ns | 2 ns |\n",
         "refused: --sides"});
}

static void a_refusal_names_only_a_flag_that_works(void **state) {
    (void)state;
    assert_hinted(
        &lone,
        {"| op | eager | lazy |\n|-|-|-|\n| f | 1 ns | 2 ns |\n", "refused: --sides 'eager,lazy'"},
        {"| op | eager | lazy |\n|-|-|-|\n| f | 1 | 2 |\n", "refused: its reverse, with --unit"});
    const char *hopeless[] = {"It took 3 ms or so\n", "Old\n" ROW(1), "| f | 1 ms | 2 ms |\n",
                              RATES("1", "2")};
    for (size_t i = 0; i < G_N_ELEMENTS(hopeless); i++) {
        g_autofree char *refusal = sum_up(hopeless[i], &lone);
        assert_true(g_str_has_prefix(refusal, "error: "));
        assert_null(strstr(refusal, "--sides"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rate_keeps_its_multiple),
        cmocka_unit_test(a_change_undone_is_before),
        cmocka_unit_test(a_difference_or_a_parameter_is_no_side),
        cmocka_unit_test(hyperfine_has_sides_and_failures),
        cmocka_unit_test(benchstat_figures_belong_to_their_place),
        cmocka_unit_test(a_name_has_its_own_unit),
        cmocka_unit_test(each_mode_of_jmh_is_a_case),
        cmocka_unit_test(markdown_needs_a_header),
        cmocka_unit_test(one_decimal_comma_settles_the_others),
        cmocka_unit_test(lists_and_labels_are_read),
        cmocka_unit_test(a_refusal_names_only_a_flag_that_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
