/* What other tools print, and the faults that their logs have. */
#include "log/reading.h"

#define HYPERFINE(number, name, mean)                                                            \
    "Benchmark " #number ": " name "\n  Time (mean ± σ):  " mean " ±  2.0 ms  [User: 1.0 ms]\n" \
    "  Range (min … max):   1.0 ms … 9.0 s    12 runs\n \n"
#define CRITERION(time) "a/new\n        time:   [1.0000 ns " time " ns 9.0000 ns]\n"
#define CHANGE \
    "        change: [-51.0% −50.0% -49.0%] (p = 0.00 < 0.05)\n  Performance has improved.\n"
#define JMH "Benchmark  (n)  Mode  Cnt  Score  Error  Units\n"
#define BENCHSTAT(unit) "   │  a.txt  │  b.txt  │\n   │  " unit "  │  " unit "  vs base  │\n"
#define PYTEST                                                                               \
    "Name (time in us)   Min   Mean   StdDev   Outliers  OPS (Kops/s)  Rounds  Iterations\n" \
    "t[1]   1.0 (1.0)   2,000.0 (1.0)   20.0 (1.0)   3;4   0.5 (1.0)   30   1\n"
#define NVBENCH                                                                              \
    "| N | Samples | CPU Time | Noise | GPU Time | Noise | Elem/s | Samples | Batch GPU |\n" \
    "| 8 |    500x | 9.000 us | 9.00% | 4.000 us | 1.00% | 2.000G |    900x | 3.000 us |\n"

static const LogHints lone = {.both = true};

static void go_tools(void **state) {
    (void)state;
    assert_readings(
        {BENCHSTAT("sec/op") "A-8  1.500µ ± ∞ ¹  2.000m ± 1%  +9% (p=0.0 n=6)\ngeomean  1.5µ  2.0m "
                             " +9%\n\n" BENCHSTAT(
                                 "B/op") "A-8  1.0Ki ± 0%  2.0Ki ± 0%  +100% (p=0.0 n=6)\n",
         "A-8=1500 | A-8=2000000"},
        {BENCHSTAT("B/s") "A-8  2.000G ± 1%  500.0M ± 1%  -75% (p=0.0 n=6)\n",
         "A-8=500000 | A-8=2000000"},
        {"name old time/op new time/op delta\nA [x ] 2ns ± 1% 3ns ±10% +50% (p=0.0 n=5+5)\n",
         "A [x ]=2 | A [x ]=3"},
        {"BenchmarkA-8 \topen 3 files\n 100\t 5 ns/op\nBenchmarkA-8 \tdone     100\t 6 ns/op\n",
         "BenchmarkA-8=5,6"},
        {"BenchmarkA-8 1 5 ns/op\npanic: oh\n\ngoroutine 7 [running]:\np.BenchmarkB.func1(0x1)\n",
         "BenchmarkA-8=5 BenchmarkB-8=failed"},
        {"BenchmarkA 1 5 ns/op\npanic: oh\n", "BenchmarkA=5 panic=failed"},
        {"{\"Action\":\"start\"}\n{\"Action\":\"output\",\"Output\":\"BenchmarkA-8 \\t\"}\n"
         "{\"Action\":\"output\",\"Output\":\" 100\\t 5 ns/op\\n\"}\n",
         "BenchmarkA-8=5"});
}

static void hyperfine(void **state) {
    (void)state;
    assert_readings(
        {HYPERFINE(1, "./old", "5.0 ms") HYPERFINE(2, "b", "1.500 s"),
         "./old=5000000 b=1500000000"},
        {"command,mean,stddev,median,user,system,min,max\nls,0.5,0.1,0.4,0.2,0.1,0.3,0.9\n",
         "ls=500000000"},
        {"{\"results\": [{\"command\": \"a\", \"times\": [0, 1e-9]}, {\"command\": \"b\", "
         "\"times\": [0]}]}",
         "a=1 b=skipped [unread unread]"},
        {"{\"results\": [{\"command\": \"a\", \"times\": [1e-9], \"parameters\": {\"n\": \"1\"}},"
         "{\"command\": \"a\", \"times\": [2e-9], \"parameters\": {\"n\": \"2\"}}]}",
         "a ({\"n\":\"1\"})=1 a ({\"n\":\"2\"})=2 [packages]"});
    assert_hinted(
        &lone,
        {HYPERFINE(1, "./new", "5.0 ms") HYPERFINE(2, "./old", "6.0 ms"),
         "./new=6000000 | ./new=5000000"},
        {HYPERFINE(1, "a", "5.0 ms") HYPERFINE(2, "b", "6.0 ms"), "b=5000000 | b=6000000 [sides]"},
        {"Old\n" HYPERFINE(1, "a", "5.0 ms") "New\n" HYPERFINE(1, "b", "6.0 ms"),
         "b=5000000 | b=6000000"});
}

static void rust(void **state) {
    (void)state;
    assert_readings(
        {"running 1 test\ntest a::new ... bench:  1,200 ns/iter (+/- 80) = 9 MB/s\n",
         "a::new=1200"},
        {CRITERION("2.0000") CHANGE "b  time:   [1.0 µs 2.0 µs 3.0 µs]\n", "a/new=2 b=2000"});
    assert_hinted(
        &lone, {CRITERION("2.0000") CHANGE, "a/new=4 | a/new=2"},
        {"name  a ns/iter  b ns/iter  diff ns/iter  diff %  speedup\nf  40  20  -20  -50.00%  x "
         "2.00\n",
         "f=40 | f=20"},
        {"group  main  mine\nf   2.00   8.0±0.03ns   ? ?/sec   1.00   4.0±0.07ns   2.5 GB/sec\n",
         "f=8 | f=4 [sides]"},
        {CRITERION("3.0000") "and then\n" CRITERION("2.0000") CHANGE, "refused: one side only"});
}

static void java_and_cpp(void **state) {
    (void)state;
    assert_readings(
        {JMH "C.f   8  thrpt   5  2,000 ± 0,100  ops/ns\nC.f:gc.alloc.rate   8  thrpt   5  9.0 ± "
             "1.0  MB/sec\n"
             "C.g  16   avgt      7.000          us/op\n",
         "C.f 8=0.5 C.g 16=7000"},
        {"benchmark name   samples   iterations   estimated\n   mean   low mean   high mean\n"
         "   std dev   low std dev   high std dev\n-----\nsort a list of many small\nitems   100   "
         "5   4.1 ms\n"
         "   8 us   7 us   9 us\n   30 ns   20 ns   40 ns\n",
         "sort a list of many small items=8000"},
        {"| ns/op | op/s | err% | ins/op | total | benchmark\n| 5.00 | 2.00 | 0.5% | 9.00 | 0.01 | "
         "`a b`\n",
         "a b=5"},
        {NVBENCH, "N=8=4000"},
        {"  ADD(n=8):   900 runs -   1.50 us/run - 4 kB/run - 2.5 GB/s\n", "ADD(n=8)=1500"},
        {"| N | Ref Time | Ref Noise | Cmp Time | Cmp Noise | Diff | %Diff | Status |\n"
         "| 8 | 1.000 ms | 1.00% | 900.000 us | 2.00% | -100.000 us | -10.00% | FAST |\n",
         "N=8=1000000 | N=8=900000"},
        {"| model | size | test | t/s |\n| m | 3.00 GiB | pp8 | 100.00 ± 0.50 |\n",
         "pp8 model=m 3.00 GiB=10000000"},
        {"{\"benchmarks\": [{\"name\": \"a\", \"real_time\": 5, \"rms\": 1.0, \"skipped\": 2.0, "
         "\"times\": 3.0, \"stats\": 4.0, \"big_o\": 1.0}]}",
         "a=5"});
}

#define RULE(mark) TEN(mark mark mark mark mark mark mark) "\n"
#define TEN(text) text text text text text text text text text text
#define CATCH(section)                                                                            \
    RULE("-")                                                                                     \
    "case\n  " section "\n" RULE("-") "a.cc:9\n" RULE(                                            \
        ".") "benchmark name  samples  iterations  est run time\n  mean  low mean  high mean\n  " \
             "std dev  low std dev  high std dev\n"
#define CATCH_ROW(mean) \
    "   10   5   4.1 ms \n   " mean "   1 ns   9 ns \n   3 ns   2 ns   4 ns \n   \n"
#define NANOBENCH "| ns/cmp | cmp/s | err% | ins/cmp | cyc/cmp | total | new throughput\n"

static void failures_and_sections(void **state) {
    (void)state;
    assert_readings(
        {"test a ... FAILED\ntest b ... ignored\ntest c ... bench:  1,106.33 ns/iter (+/- 9.68)\n",
         "a=failed c=1106.33"},
        {CATCH("x") "f" CATCH_ROW("2 ns") "g   Benchmark failed (oh) \n" CATCH("y") "f" CATCH_ROW(
             "3 ns"),
         "f (case x)=2 g=failed f (case y)=3 [packages]"},
        {CATCH("x") "a name that is too long   " TEN("    ") "\nto fit in one line or in" TEN(
             "    ") "\ntwo lines or even in three" TEN("    ") "\nlines" CATCH_ROW("2 ns"),
         "a name that is too long to fit in one line or in two lines or even in three lines=2"},
        {CATCH("x") "f  100  1  1.5 m\n  900 ms  1 ms  1 s\n  3 ms  2 ms  4 ms\n", "f=900000000"},
        {JMH "C.f  8  thrpt  5  30.000 ± 1.000  ops/min\n", "C.f 8=2000000000"},
        {NANOBENCH "| 5.00 | 2.00 | 0.5% | 9.00 | 8.00 | 0.01 | `a`\n| - | - | - | - | - | - | "
                   ":boom: `b` (iterations overflow)\n",
         "a=5 b=failed"},
        {JMH "C.f 8 sample 90 7.000 ± NaN ns/op\nC.f:p0.50 8 sample 6.000 ns/op\nC.g  8  avgt  5  "
             "≈ 10⁻⁴  ms/op\n",
         "C.f 8=7 [unread]"});
}

static void compare_py_rounds_its_times(void **state) {
    (void)state;
    assert_readings({"BM_a<b, 3>   +0.0400   +0.0000   2   3   2   2\nBM_a<b, 3>_pvalue   0.1000   "
                     "1.0000   U Test, Repetitions: 3 vs 3\n"
                     "OVERALL_GEOMEAN   +0.0400   +0.0000   0   0   0   0\n",
                     "BM_a<b, 3>=2 | BM_a<b, 3>=2.08 [unit]"},
                    {"BM_a   -0.9999   -0.9999   900000   123   900000   123\n",
                     "BM_a=900000 | BM_a=123 [unit]"},
                    {"BM_a/8_mean   +0.0400   +0.0400   0   0   0   0\n",
                     "BM_a/8=skipped | BM_a/8=skipped [unit unread unread]"});
}

static void python(void **state) {
    (void)state;
    assert_readings(
        {PYTEST, "t[1]=2000000"},
        {"+   4.0±0.2μs   5.0±0.3μs   1.25  m.time_a('f', 2)\n!   1ns   failed   n/a  m.time_b\n",
         "m.time_a('f', 2)=4000 m.time_b=1 | m.time_a('f', 2)=5000 m.time_b=failed"},
        {"| Change | Before [aaaa1111] <fix> | After [bbbb2222] <main> | Ratio | Benchmark "
         "(Parameter) |\n"
         "| - | 4±0.1ns | 2±0ns | 0.5 | m.time_a |\n",
         "m.time_a=4 | m.time_a=2"},
        {"[--- add ---]\n    |  old  |  new\n1 threads: ---\n  8  |  1.0  |  2.0\n\nTimes are in "
         "milliseconds (ms).\n",
         "8=1000000 | 8=2000000"},
        {"[--- add ---]\n    |  cpu\n  8  |  1.0\nTimes are in microseconds (us).\n", "8=1000"},
        {"[--- add ---]\n  |  f\n1 threads: ---\n  8  |  4.0\n2 threads: ---\n  8  |  3.0\nTimes "
         "are "
         "in nanoseconds (ns).\n",
         "8 (1 threads, add)=4 8 (2 threads, add)=3 [packages]"},
        {"# Mode: Eager\n# Name: f_8\n# Input: N: 8\nForward Execution Time (us) : 1.500\n",
         "f_8=1500"},
        {" Range (min … max):  1.0 ns … 9.0 ns  ┊ GC\n Time  (median):  2.0 ns  ┊ GC\n Time  (mean "
         "± σ):   3.0 ns ± 1.0 ns  ┊ GC\n",
         "time=2"},
        {"In [3]: %timeit f(x)\n2 µs ± 5 ns per loop (mean ± std. dev. of 7 runs, 10 loops each)\n",
         "f(x)=2000"},
        {"[--- add ---]\n  |  old  |  new\n1 threads: ---\n  (a)  8  |  1.0 (! 12%)  |  2.0\n      "
         " 9  |  3.0  |  4.0\n  (b)  8  |  5.0  |  6.0\n       9  |  7.0  |  8.0\nTimes are in "
         "nanoseconds (ns).\n",
         "(a) 8=1 (a) 9=3 (b) 8=5 (b) 9=7 | (a) 8=2 (a) 9=4 (b) 8=6 (b) 9=8"},
        {"f: Mean +- std dev: [a] 3 us +- 9 ns -> [b] 2 us +- 8 ns: 1.50x faster\n",
         "f=3000 | f=2000"},
        {"### f ###\nMean +- std dev: 3 us +- 9 ns -> 2 us +- 8 ns: 1.50x faster\n",
         "f=3000 | f=2000"},
        {"| f | 3 ns | 2 ns | 1.50x faster | Significant (t=9.00) |\n", "f=3 | f=2"},
        {"| Benchmark | a | b |\n| f | 3 ns | 2 ns: 1.50x faster |\n", "f=3 | f=2"},
        {"5 loops, best of 5: 2 nsec per loop  # <- PR\n5 loops, best of 5: 3 nsec per loop  # <- "
         "main\n",
         "time=3 | time=2"},
        {"# before\njulia> @btime f()\n  4.7 ns (0 allocations: 0 bytes)\n# after\njulia> @btime "
         "f()\n  1.9 ns (1 allocation: 16 bytes)\n",
         "time=4.7 | time=1.9"});
}

static void assert_spread(const char *text, gint64 runs, double deviation_ns) {
    g_autoptr(Record) record = parse_text(text, NULL);
    const Benchmark *benchmark = stored_side(record)->benchmarks->pdata[0];
    assert_int_equal(benchmark->aggregate.count, runs);
    assert_close(benchmark->aggregate.stddev_ns, deviation_ns, deviation_ns * 1e-3);
}

/* Each printed spread is first raised by half its last digit. */
static void a_spread_and_a_count_are_kept(void **state) {
    (void)state;
    assert_spread(HYPERFINE(1, "a", "1.500 s"), 12, 2.05e6);
    assert_spread(PYTEST, 30, 20.05e3);
    assert_spread(NVBENCH, 500, 40);
    assert_spread(
        "name  old time/op  new time/op  delta\nA  9ns ± 9%  200ns ± 0%  ~  (p=0.1 n=9+8)\n", 8, 1);
    /* JMH's error is half a 99.9% interval, and t is 8.610 for 4 degrees of freedom. */
    assert_spread(JMH "C.f  8  avgt  5  100.000 ± 8.610  ns/op\n", 5, sqrt(5));
}

static void assert_compares(const char *operands, int status, const char *part) {
    g_auto(Run) run =
        run_shell("cd '%s' && $ABBA compare %s 2>&1 >out; s=$?; tr '\\n' ' ' <out; exit $s",
                  scratch_path(""), operands);
    assert_status(run, status);
    assert_contains(run.out, part);
}

static void the_report_says_what_was_read(void **state) {
    (void)state;
    scratch_file("table", "name  old time/op  new time/op  delta\nA  10.0ns ± 1%  20.0ns ± 1%  "
                          "+100%  (p=0.0 n=9+9)\n\n"
                          "name  old allocs/op  new allocs/op\nA  1  2\n");
    assert_compares("table", 1,
                    "Read as a table, by 'old time/op', 'new time/op' and not 'delta'; left out: "
                    "name old allocs/op");
    assert_compares("table --sides new,old", 0, "1 faster");
    assert_compares("table --sides a,b", 2, "--sides");
    assert_compares("table --sides a", 2, "two different titles");
    assert_compares("table --unit feet", 2, "--unit takes");
}

static void write_threaded(const char *file, const char *context, int threads) {
    g_autofree char *text =
        g_strdup_printf("{\"context\": {\"executable\": \"b\"%s}, \"benchmarks\": "
                        "[{\"name\": \"a/threads:%d\", \"real_time\": 5}]}",
                        context, threads);
    scratch_file(file, text);
}

static void threaded_times_changed_meaning(void **state) {
    (void)state;
    for (int threads = 1; threads <= 2; threads++) {
        write_threaded("absent", "", threads);
        write_threaded("8", ", \"library_version\": \"v1.8.5\"", threads);
        write_threaded("10", ", \"library_version\": \"v1.10.0\"", threads);
        assert_compares("absent 8", 0, "a/threads");
        assert_compares("absent 10", threads > 1 ? 4 : 0, "a/threads");
        assert_compares("10 8", threads > 1 ? 4 : 0, threads > 1 ? "1.9.0" : "a/threads");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_tools),
        cmocka_unit_test(hyperfine),
        cmocka_unit_test(rust),
        cmocka_unit_test(java_and_cpp),
        cmocka_unit_test(failures_and_sections),
        cmocka_unit_test(compare_py_rounds_its_times),
        cmocka_unit_test(python),
        cmocka_unit_test(a_spread_and_a_count_are_kept),
        cmocka_unit_test(the_report_says_what_was_read),
        cmocka_unit_test(threaded_times_changed_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
