/* Each text format, whole and as people trim it. */
#include "log/reading.h"

#define TF "Benchmark   Time(ns)   CPU(ns) Iterations\n-----------------\n"
#define GBENCH "Benchmark   Time   CPU   Iterations\n-----------------\n"
#define CSV "name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message\n"
#define OPPERF \
    "| Operator | Avg Forward Time (ms) | Avg. Backward Time (ms) | Inputs |\n|:-:|-|-|-|\n"

static void tensorflow(void **state) {
    (void)state;
    assert_readings(
        {TF "BM_a/1K   120   121   500  1.2GB/s  html [ +6.2%]\n", "BM_a/1K=120"},
        {"Benchmark  Time(ns) Iterations\nBM_a  70  100\t 2.5M items/s\n", "BM_a=70"},
        {"Benchmark\tTime(ns)\tCPU(ns) Iterations\nBM_a 70 71\t100\t2M items/s\n", "BM_a=70"},
        {"Benchmark  Time (ms)  Iterations\nBM_a  1.5  100\n", "BM_a=1500000"},
        {"Benchmark  Wall(us)  CPU(us)\nBM_a  3  9\n", "BM_a=3000"},
        {"Benchmark\tTime(ns)\tIterations\nBM_a\t70\t100\nBM_b\t\t80\t100\t2M items/s\n",
         "BM_a=70 BM_b=80"},
        {TF "sort 1000   12   13   500\nBM_p<int, 3>/8 14 15 500\n",
         "sort 1000=12 BM_p<int, 3>/8=14"},
        {TF "BM_a  1,234,567  1,234,000  1,000\nBM_b  1,500  1,400  9\n",
         "BM_a=1234567 BM_b=1500 [comma]"},
        {TF "BM_a  1  2  3  1.5e-013, 1.4e-013\nBM_b  4  5  6   0.25\n", "BM_a=1 BM_b=4"},
        {TF "BM_a  12\nBM_b  13\n", "BM_a=12 BM_b=13 [columns]"},
        {"BM_a  12  13  400 2MB/s\n", "BM_a=12 [columns]"},
        {"BM_a  5000  100  2M items/s\n", "BM_a=5000 [columns]"},
        {"BM_a  123  456\n", "error: log:1: row not used (without a header"},
        {TF "BM_a  1  2  3\nChange: 1234\nsizes were 1 2 4\nFixed in 3 places\n", "BM_a=1"});
}

static void eigen(void **state) {
    (void)state;
    assert_readings({"   iterations   ns/op\nBM_a/4K  2000  845  29.6 MFlops/s\n", "BM_a/4K=845"},
                    {"BM_a/4K  2000  845  29.6 MFlops/s\n", "BM_a/4K=845"},
                    {"  iterations  ns/op\nBM_a/8Ki  1000k  24  0.3 GiB/s\nBM_b  20M  7\n",
                     "BM_a/8Ki=24 BM_b=7"},
                    {"BM_a/8  20M  123  0.5 GiB/s\n", "BM_a/8=123 [columns]"},
                    {TF "BM_a  1  2  3\nBM_b  500  33  1.0 MFlops/s\n", "BM_a=1 BM_b=33"});
}

static void google_benchmark_console(void **state) {
    (void)state;
    assert_readings(
        {GBENCH "a  1.5 us  1.4 us  10\nb  2 ms  2 ms  1\nc  3 s  3 s  1\nd  4 µs  4 µs  1\n",
         "a=1500 b=2000000 c=3000000000 d=4000"},
        {"f<a, b<c> >/8 two words  5 ns  5 ns  9 x=1\n", "f<a, b<c> >/8 two words=5"},
        {"sleep 10ms   12 ms   1 ms   9\nwait 5 s   6 ms   1 ms   9\n",
         "sleep 10ms=12000000 wait 5 s=6000000"},
        {"BM_a 5 ns 4 ns 9\nBM_b 6ns 4ns 9\nBM_c  7 ns\n", "BM_a=5 BM_b=6 BM_c=7"},
        {"Benchmark  Time\nf/8  22 ns  bytes_per_second=1M/s\nf_BigO  2.1 N\nf_RMS  3 %\n",
         "f/8=22"},
        {GBENCH "BM_a  1,25 ns  1,20 ns  9\n", "BM_a=1.25"},
        {GBENCH "BM_a  1.2e+03 ns  9 ns  9\nIt takes 12 ms now\nThat is 3 s\n", "BM_a=1200"},
        {GBENCH "BM_a  ERROR OCCURRED: 'no 3 ns'\nBM_b  SKIPPED: 'no GPU'\n",
         "BM_a=failed BM_b=skipped"},
        {"| Benchmark | Time | CPU | Iterations |\n|--|--|--|--|\n| `a\\|b` | **3 us** | 1 us | 9 "
         "|\n",
         "a|b=3000"},
        {"| BM_a | 3 us | 1 us | 9 |\n", "BM_a=3000"},
        {"Kernel<a, b>  5 ns  5 ns  9\ntest  6 ns  6 ns  9\n", "Kernel<a, b>=5 test=6"});
}

static void aggregates(void **state) {
    (void)state;
    assert_readings(
        {GBENCH "a  1 ns  1 ns  90\na  3 ns  3 ns  90\na_mean  2 ns  2 ns  2\n"
                "a_median  2 ns  2 ns  2\na_stddev  0 ns  0 ns  2\na_cv  5 %  5 %  2\n"
                "a_max  3 ns  3 ns  2\na_fast  1 ns  1 ns  77\n",
         "a=1,3 a_fast=1"},
        {GBENCH "a_mean  2 ns  2 ns  5\na_median  3 ns  3 ns  5\na_stddev  1 ns  1 ns  5\n",
         "a=~3 [aggregates]"},
        {TF "BM_a/64_mean  49  49  100\n", "BM_a/64=~49 [aggregates]"},
        {GBENCH "BM_reduce  1 ns  1 ns  90\nBM_reduce_mean  2 ns  2 ns  70\n",
         "BM_reduce=1 BM_reduce_mean=2"},
        {GBENCH "BM_mean  1 ns  1 ns  90\nBM_stddev  2 ns  2 ns  70\n", "BM_mean=1 BM_stddev=2"},
        {GBENCH "a/8_mean  0 ns  0 ns  5\n", "a/8=failed [aggregates]"});
}

static void go(void **state) {
    (void)state;
    assert_readings(
        {"BenchmarkA-8 \t 100\t 12.5 ns/op\t 3 B/op\nPASS\nok  \tx/a\t1.2s\n", "BenchmarkA-8=12.5"},
        {"BenchmarkA 100 9 MB/s 2 ms/op\nSearch/8\t10\t 176 ns/op\n",
         "BenchmarkA=2000000 Search/8=176"},
        {"BenchmarkA\nBenchmarkA-8  10  5 ns/op\n", "BenchmarkA-8=5"},
        {"BenchmarkA-8 \tlistening on 80\nready: yes\n   10\t 5 ns/op\n", "BenchmarkA-8=5"},
        {"pkg: a\nBenchmarkX 1 5 ns/op\nBenchmarkY 1 7 ns/op\npkg: b\nBenchmarkX 1 6 ns/op\n",
         "BenchmarkX (a)=5 BenchmarkY=7 BenchmarkX (b)=6 [packages]"},
        {"BenchmarkX 1 5 ns/op\nok  a  1s\nBenchmarkX 1 6 ns/op\nok  b  1s\n",
         "BenchmarkX (a)=5 BenchmarkX (b)=6 [packages]"},
        {"--- FAIL: BenchmarkA\n  a_test.go:9: wrong\nBenchmarkB-4  1  5 ns/op\n"
         "BenchmarkC-4 \t--- FAIL: BenchmarkC-4\n--- SKIP: BenchmarkD\n",
         "BenchmarkA-4=failed BenchmarkB-4=5 BenchmarkC-4=failed BenchmarkD-4=skipped"},
        {"BenchmarkA 1 5 ns/op\nBenchmarkB\npanic: oh\n", "BenchmarkA=5 BenchmarkB=failed"},
        {"BenchmarkA 1 5 ns/op\n# BenchmarkA 1 900 ns/op\n", "BenchmarkA=5 [unread]"},
        {"BenchmarkA  5 ns/op\nBenchmarkB  6 ns/op\n", "BenchmarkA=5 BenchmarkB=6 [columns]"},
        {"BenchmarkA 1 5 ns/op\nThat is down from 9 ns/op here\n", "BenchmarkA=5"},
        {"BenchmarkA 1 100 text-bytes\n",
         "error: log:1: row not used (none of its units is a time"});
}

static void delimited(void **state) {
    (void)state;
    assert_readings(
        {CSV "\"a<1, 2>\",9,1.5,1,us,,\n\"say \"\"hi\"\"\",9,2,1,ns,,\n\"c\",,,,,true,\"no\"\n",
         "a<1, 2>=1500 say \"hi\"=2 c=failed"},
        {"Real Time;Name;Time Unit\n1,250;a;ns\n1.234,5;b;ns\n;;\n", "a=1.25 b=1234.5"},
        {"name,iterations,real_time,cpu_time\n\"a\",9,7,7\n\"a_BigO\",,2,2\n", "a=7"},
        {CSV "\"a\",9,1,1,ns,,\n\"b\",9,n/a,1,ns,,\n\"c\",9,1,1,weeks,,\n", "a=1 [unread unread]"},
        {CSV "\"test\",,,,,true,\"out of time\"\n", "test=failed"},
        {CSV "a,9,1,1,ns,,\nb,9,1,5,1,ns,,,x\n", "a=1 [unread]"},
        {OPPERF "| add | 0.5 | --- | {'n': (1, 2)} |\n| split | --- | --- | {} |\n",
         "add {'n': (1, 2)}=500000 split {}=skipped"},
        {"| Operator | inputs | avg_time_backward | avg_time_forward |\n|-|-|-|-|\n| f | {} | 9 | "
         "2 |\n",
         "f {}=2000000"},
        {"| Command | Mean [ms] | Min [ms] |\n|:-|-:|-:|\n| `ls` | 2.5 ± 0.1 | 2 |\n",
         "ls=2500000"},
        {OPPERF
         "| f | 1 | 2 | {} |\n\n| Part | Price | Stock | Note |\n|-|-|-|-|\n| x | 5 | 6 | y |\n",
         "f {}=1000000"});
}

static void comparisons(void **state) {
    (void)state;
    assert_readings(
        {"benchmark   old ns/op   new ns/op   delta\nBenchmarkA   10   8   -20%\n\n"
         "benchmark   old allocs   new allocs   delta\nBenchmarkA   3   2   -33%\n",
         "BenchmarkA=10 | BenchmarkA=8"},
        {"name  old time/op  new time/op  delta\nA-8  1.5µs ± 2%  900ns ±11%  -40% (p=0.0)\n"
         "Change: 5\n",
         "A-8=1500 | A-8=900"},
        {"Benchmark   Base (ns)  New (ns) Improvement\nBM_a   10   8   +20%\n", "BM_a=10 | BM_a=8"},
        {"| Case | After (us) | Before (us) |\n|-|-|-|\n| a | 1 | 2 |\n", "a=2000 | a=1000"},
        {"Benchmark   Time   CPU   Time Old   Time New\nBM_a   -0.5   -0.5   10   5\n",
         "BM_a=10 | BM_a=5 [unit]"});
}

static void number_lists(void **state) {
    (void)state;
    assert_readings(
        {"# note\n5\n 7.5\t\n1e2\n", "time=5,7.5,100 [unit]"}, {"5 ms\n6us\n", "time=5000000,6000"},
        {"seconds\n5 s\n6 s\noops\n7 s\n", "time=5000000000,6000000000,7000000000 [unread]"},
        {"After:\n1 ns\nBefore:\n2 ns\n", "time=2 | time=1"},
        {"5 ns\n6 ns\nnan\n", "time=failed [unit]"},
        {"A story\nwith the number\n5\nin it\n", "error: log:4: the file ends with no"});
}

static void broken_rows(void **state) {
    (void)state;
    assert_readings(
        {GBENCH "a  0 ns  1 ns  9\nb  -1 ns  1 ns  9\nc  nan ns  1 ns  9\nd  inf ns  1 ns  9\n",
         "a=failed b=failed c=failed d=failed"},
        {TF "BM_a  0  1  9\nBM_b  -nan  1  9\nBM_c  1e999  1  9\n",
         "BM_a=failed BM_b=failed BM_c=failed"},
        {"BenchmarkA 1 5 ns/op\nBenchmarkA 1 NaN ns/op\nBenchmarkB 1 +Inf ns/op\n",
         "BenchmarkA=failed BenchmarkB=failed"},
        {"BenchmarkA 100 5 ns/op\nBenchmarkB 6663179439 ns/op\n", "BenchmarkA=5 [unread]"},
        {"BenchmarkA 100 5 ns/op\nBenchmarkB 100 1x2 ns/op\n", "BenchmarkA=5 [unread]"},
        {"BenchmarkA 100 5 ns/op\nBenchmarkB  100  1 234 ns/op\n", "BenchmarkA=5 [unread]"},
        {TF "BM_a  1  2  3\nBM_b  21230272472123027247  100\n", "BM_a=1 [unread]"},
        {TF "BM_a  1  2  3\nBM_b  1 234  1 233  100\nBM_c  ???  7  100\n",
         "BM_a=1 [unread unread]"},
        {GBENCH "a  1 ns  1 ns  9\nb  1 234 ns  1 233 ns  9\n", "a=1 [unread]"},
        {GBENCH "a  1 ns  1 ns  9\nBM_b  1O2 ns  7 ns  9\nBM_c oops ns 7 ns 9\n",
         "a=1 [unread unread]"},
        {GBENCH "a  1 ns  1 ns  9\nb  12 parsecs  7 ns  9\n", "a=1 [unread]"},
        {GBENCH "a  1 ns  1 ns  9\nBM_b  12", "error: log:4: the file is truncated"},
        {"BenchmarkA 100 5 ns/op\nBenchmarkB 100 1", "error: log:2: the file is truncated"},
        {"BM_a  500  3310  3 MFlops/s\nBM_b  500  33", "error: log:2: the file is truncated"},
        {GBENCH "a  1 ns  1 ns  9\nb  2 ns  2 ns  9", "a=1 b=2"});
}

static void rates_become_work(void **state) {
    (void)state;
    g_autoptr(Record) record =
        parse_text("BM_e  500  2000  50.00 MFlops/s\nBenchmarkG 9 1000 ns/op 250 MB/s\n"
                   "old  1 s  1 s  9 2kB/s 3M items/s\nnew  1 s  1 s  9 bytes_per_second=2Mi/s "
                   "items_per_second=3M/s\n",
                   NULL);
    const Side *side = record_side(record, 0);
    assert_close(side_find(side, "BM_e")->flops, 100, 1e-9);
    assert_close(side_find(side, "BenchmarkG")->bytes, 250, 1e-9);
    assert_close(side_find(side, "old")->bytes, 2048, 1e-9);
    assert_close(side_find(side, "old")->items, 3 << 20, 1e-6);
    assert_close(side_find(side, "new")->bytes, 2 << 20, 1e-6);
    assert_close(side_find(side, "new")->items, 3e6, 1e-6);
}

static void the_last_digit_is_the_resolution(void **state) {
    (void)state;
    g_autoptr(Record) record = parse_text("a  0.390 us  1 us  9\nb  12 ms  1 ms  9\n", NULL);
    assert_close(side_find(record_side(record, 0), "a")->resolution_ns, 1, 1e-9);
    assert_close(side_find(record_side(record, 0), "b")->resolution_ns, 1e6, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensorflow),
        cmocka_unit_test(eigen),
        cmocka_unit_test(google_benchmark_console),
        cmocka_unit_test(aggregates),
        cmocka_unit_test(go),
        cmocka_unit_test(delimited),
        cmocka_unit_test(comparisons),
        cmocka_unit_test(number_lists),
        cmocka_unit_test(broken_rows),
        cmocka_unit_test(rates_become_work),
        cmocka_unit_test(the_last_digit_is_the_resolution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
