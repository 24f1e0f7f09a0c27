/* The header decides what is measured, and nothing that differs otherwise is pooled. */
#include "log/reading.h"

#define ROW(time) "BM_a   " #time " ns   1 ns   100\n"
#define PAIR "name  old time/op  new time/op  delta\n"

static const LogHints lone = {.both = true};

static void other_columns_are_the_name(void **state) {
    (void)state;
    assert_readings(
        {"| op | type | old (ns) | new (ns) |\n| f | a | 1 | 2 |\n| f | b | 3 | 4 |\n",
         "f type=a=1 f type=b=3 | f type=a=2 f type=b=4"},
        {"B  S  before  after\n1  8  5 ns  6 ns\n2  8  7 ns  8 ns\n",
         "B=1 S=8=5 B=2 S=8=7 | B=1 S=8=6 B=2 S=8=8"},
        {"name,threads,time (ns)\nf,1,9\nf,2,5\nf,1,8\n", "f threads=1=9,8 f threads=2=5"},
        {"Benchmark  Time(ns)  Iterations  Threads\nf  9  10  1\nf  5  10  2\n",
         "f Threads=1=9 f Threads=2=5"},
        {"| time (us) | old | new |\n| f | 1 | 2 |\n", "f=1000 | f=2000"},
        {"Times in us:\n| op | old | new |\n| f | 1 | 2 |\n", "f=1000 | f=2000"},
        {"Unit: us per call\n| op | old | new |\n| f | 1 | 2 |\n", "f=1000 | f=2000"},
        {"| op | Job | Mean | Code Size |\n| f | Job-ABCDEF | 1 ns | 9 B |\n", "f=1"},
        {"name  time  95% CI\nf  2 ns  [1 ns, 3 ns]\n", "f=2"},
        {"Zen (in tests) (GFLOPS)\n| $a \\times b$ | old | new |\n| f | 1 | 2 |\n",
         "f=1000000 | f=500000"},
        {"error_message,time_unit,cpu_time,real_time,name,time\n,us,1,2,f,7\n", "f=2000"},
        {"name,run,time (ns)\nf,1,9\nf,2,5\n", "f=9,5"},
        {"| op | n | time (ns) |\n| f | 1 | 1 |\n| | 2 | 2 |\n| g | 1 | 3 |\n| | 2 | 4 |\n",
         "f n=1=1 f n=2=2 g n=1=3 g n=2=4"},
        {"| CPU | op | time (ns) |\n| Zen | f | 1 |\n| Arm | f | 2 |\n",
         "f (Zen)=1 f (Arm)=2 [packages]"},
        {"| samples | old (ns) | new (ns) |\n| 10 | 1 | 2 |\n| 99 | 3 | 4 |\n",
         "time (10)=1 time (99)=3 | time (10)=2 time (99)=4 [packages]"},
        {"| op | Error | Mean | Allocated |\n| f | 1 ns | 20 ns | 4 B |\n", "f=20"},
        {"| op | fwd old | fwd new | bwd old | bwd new |\n| f | 1ns | 2ns | 3ns | 4ns |\n",
         "f, fwd=1 f, bwd=3 | f, fwd=2 f, bwd=4"});
}

static void titles_part_tables(void **state) {
    (void)state;
    assert_readings({"Small\n" PAIR "A  1ns  2ns  ~\nLarge\n" PAIR "A  3ns  4ns  ~\n",
                     "A (Small)=1 A (Large)=3 | A (Small)=2 A (Large)=4 [packages]"},
                    {PAIR "A  1ns  2ns  ~\n\n" PAIR "A  3ns  4ns  ~\n",
                     "A (table 1)=1 A (table 2)=3 | A (table 1)=2 A (table 2)=4 [packages]"},
                    {"x86:\nOld\n" ROW(1) "New\n" ROW(2) "Arm:\nOld\n" ROW(3) "New\n" ROW(4),
                     "BM_a (x86)=1 BM_a (Arm)=3 | BM_a (x86)=2 BM_a (Arm)=4 [packages]"},
                    {"Old\nx86:\n" ROW(1) "Arm:\n" ROW(3) "New\nArm:\n" ROW(4) "x86:\n" ROW(2),
                     "BM_a (x86)=1 BM_a (Arm)=3 | BM_a (Arm)=4 BM_a (x86)=2 [packages]"},
                    {"| op | old | new |\n| **f32** | | |\n| f | 1ns | 2ns |\n| **f64** | | |\n| f "
                     "| 3ns | 4ns |\n",
                     "f (f32)=1 f (f64)=3 | f (f32)=2 f (f64)=4 [packages]"});
}

#define TABLE(time) "| op | time (ns) |\n|-|-|\n| f | " #time " |\n\n"

static void untitled_tables_stay_apart(void **state) {
    (void)state;
    const char *apart = "f (table 1)=1 f (table 2)=3 | f (table 1)=2 f (table 2)=4 [packages]";
    assert_readings({"Old\n" TABLE(1) TABLE(3) "New\n" TABLE(2) TABLE(4), apart},
                    {"Run 1:\n" TABLE(1) "Run 2:\n" TABLE(3), "f=1,3"},
                    {"Forward pass\n" TABLE(1) "Backward pass\n" TABLE(3),
                     "f (Forward pass)=1 f (Backward pass)=3 [packages]"},
                    {"name,time (ns)\nf,1\nname,time (ns)\nf,3\n", "f=1,3"},
                    {TABLE(1) "| part | 2024 |\n|-|-|\n| g | 5 |\n", "f=1"});
}

static void no_row_is_lost_and_a_total_is_no_case(void **state) {
    (void)state;
    assert_readings({PAIR "A  1ns  2ns\nsum  3ns  4ns\nTotal  4ns  6ns\n", "A=1 sum=3 | A=2 sum=4"},
                    {PAIR "Total  4ns  6ns\n", "Total=4 | Total=6"},
                    {"| op | time (ns) |\n| f | １２．５ |\n", "f=12.5"},
                    {"| op | time (ns) |\n| f | 1 |\n| g | slow |\n", "f=1 [unread]"});
}

static void one_clock_is_kept(void **state) {
    (void)state;
    assert_readings({"name  old cpu/op  new cpu/op\nA  1ns  2ns\n\n" PAIR "A  3ns  4ns  ~\n\n"
                     "name  old speed  new speed\nA  5MB/s  4MB/s\nB  2GB/s  1000MB/s\n",
                     "A=3 B=500000 | A=4 B=1000000"});
}

static void a_label_is_next_to_its_table(void **state) {
    (void)state;
    assert_readings({"## What this PR changes\nA loop.\nv1:\n" ROW(9) "v2:\n" ROW(7),
                     "BM_a=9 | BM_a=7 [sides]"},
                    {"After:\nbuilding\nlinking\nstarting\nwarming up\n" ROW(7) "Before:\n" ROW(9),
                     "BM_a=9 | BM_a=7"},
                    {"With clang:\n" ROW(1) "Before:\n" ROW(2) "With gcc:\n" ROW(3),
                     "BM_a (With clang)=1 BM_a=2 BM_a (With gcc)=3 [packages]"});
}

static void doubt_is_refused_and_a_flag_settles_it(void **state) {
    (void)state;
    const char *bare = "| op | before | after |\n| f | 2 | 4 |\n";
    const char *titled = "| op | 1.2 | 1.3 |\n| f | 2 ns | 4 ns |\n";
    const char *three = "| op | old | new A | new B |\n| f | 2 ns | 4 ns | 8 ns |\n";
    assert_hinted(&lone, {bare, "refused: --unit ms or --unit ops/s does): | f | 2 | 4 |"},
                  {"With gcc:\n" ROW(1), "refused: heading: With gcc:"},
                  {"Hello\nIt needs 3 ms or so\n", "refused: formats: It needs 3 ms or so"},
                  {titled, "refused: --sides OLD,NEW"}, {three, "refused: --sides OLD,NEW"},
                  {"| op | avg old | avg new |\n| f | 2 | 4 |\n", "refused: --unit"},
                  {"| op | old (s) | new (s) |\n| f | 2m | 4 |\n", "refused: neither a time nor"},
                  {"| op | old | new |\n| f | 2 ms | 4 ops/s |\n", "refused: not of one kind"});
    assert_hinted(&(LogHints){.unit = "ops/ns"}, {bare, "f=0.5 | f=0.25"});
    LogHints versions = {.sides = (char *[]){"1.3", "1.2"}, .both = true};
    assert_hinted(&versions, {titled, "f=4 | f=2"},
                  {"gcc 1.2\n" ROW(9) "gcc 1.3\n" ROW(7), "BM_a=7 | BM_a=9"},
                  {"name,gcc,time (ns)\nf,1.2,9\nf,1.3,7\n", "f gcc=7 | f gcc=9"});
    LogHints second = {.sides = (char *[]){"old", "new B"}, .both = true};
    assert_hinted(&second, {three, "f=2 | f=8"});
}

#define SPEEDUP "| n | fused | eager | speedup |\n|-|-|-|-|\n"

static void a_lone_file_may_name_its_sides_otherwise(void **state) {
    (void)state;
    assert_hinted(
        &lone,
        {"| op | t/s master | t/s faster-mat-mul |\n| f | 1e9 | 2e9 |\n", "f=1 | f=0.5 [sides]"},
        {"| Method | Mean |\n| After | 1 ns |\n| Before | 2 ns |\n", "time=2 | time=1 [sides]"},
        {"Before: 2 ns\nAfter: 1 ns\n", "time=2 | time=1 [sides]"},
        {"Old\nreal\t1m2.5s\nuser\t0m1.0s\nNew\nreal\t0m3.0s\n", "time=6.25e+10 | time=3000000000"},
        {"small\nold: 2 ns\nnew: 1 ns\nlarge\nold: 4 ns\nnew: 8 ns\n",
         "time (small)=2 time (large)=4 | time (small)=1 time (large)=8 [sides packages]"},
        {"| n | get | put | heap |\n|-|-|-|-|\n| 8 | 3 → 2 us | 1 us -> 900 ns | 9 → 8 kB |\n",
         "n=8, get=3000 n=8, put=1000 | n=8, get=2000 n=8, put=900"},
        {"| op | calls |\n|-|-|\n| f | 3 → 2 |\n", "refused: no benchmark results"},
        {"| op | base (ns) | time (ns) | GB/s |\n| f | 2 | 1 | 9 |\n", "f=2 | f=1 [sides]"},
        {"parse: 3 ns -> 2 ns\n", "parse=3 | parse=2"},
        {"parse: 3 → 2 us (a third less).\n", "parse=3000 | parse=2000"},
        {"|   | read | write |\n|-|-|-|\n| After | ~1 ns | 2 ns |\n| Before | 3 ns | 4 ns |\n",
         "read=3 write=4 | read=1 write=2 [sides]"},
        {"BenchmarkNew 9 1 ns/op\nBenchmarkOld 9 2 ns/op\n", "Benchmark=2 | Benchmark=1 [sides]"},
        {"RENEW_NEWS: 1 ns\nREOLD_OLDS: 2 ns\n", "refused: --sides"},
        {"With a table (this PR)\n" ROW(1) "With a loop (main)\n" ROW(2), "BM_a=2 | BM_a=1"},
        {"Old\nTrial:\nf: 9 ns\nA third way\nTrial:\nf: 5 ns\nNew\nTrial:\nf: 2 ns\n",
         "f (table 1)=9 f (table 2)=5 | f (table 1)=2 [packages]"},
        {"Old\n$ ./a\nf: 9 ns\nstd dev: 1 ns\n$ ./a\nf: 8 ns\nNew\n$ ./a\nf: 2 ns\nf: 3 ns\n",
         "f=9,8 | f=2,3"},
        {"Old\nf  9 ns\ng 8 ns\nNew\nf  2 ns\ng 3 ns\n", "refused: whose time"},
        {"Post: `1 ns`\nPre: `2 ns`\n", "time=2 | time=1 [sides]"},
        {"With a cache: 1 ns\nWithout a cache: 2 ns\n", "a cache=2 | a cache=1 [sides]"},
        {"main\nread it   2 ns\nsort took 4 ns\nbranch\nread it   1 ns\nsort took 3 ns\n",
         "read it=2 sort=4 | read it=1 sort=3"},
        {"| on | Mean |\n| main | 1 ns |\n| before | 2 ns |\n| after | 3 ns |\n",
         "refused: --sides"},
        {"main:\n" ROW(1) "before:\n" ROW(2) "after:\n" ROW(3),
         "BM_a (main:)=1 BM_a (before:)=2 | BM_a=3 [packages]"},
        {"v1.2:\n" ROW(1) "master:\n" ROW(2), "refused: --sides"},
        {"| op | v1.2 (ns) | main (ns) |\n| f | 1 | 2 |\n", "refused: --sides"},
        {"main + gcc 9.1.0\n" ROW(1) "This PR + gcc 9.1.0\n" ROW(2), "BM_a=1 | BM_a=2"},
        {"New results for sorting:\nmaster is what I ran first of all\n" ROW(1) "New:\n" ROW(2),
         "BM_a=1 | BM_a=2 [sides]"},
        {SPEEDUP "| 8 | 1.0 ns | 3.0 ns | 3.0x |\n", "n=8=3 | n=8=1 [sides]"},
        {SPEEDUP "| 8 | 1.0 ns | 3.0 ns | 0.33x |\n", "n=8=1 | n=8=3 [sides]"},
        {SPEEDUP "| 8 | 1.0 ns | 3.0 ns | 2.0x |\n", "refused: --sides"},
        {SPEEDUP "| 8 | 1.00 ns | 1.01 ns | 1.0x |\n", "refused: --sides"},
        {"| n | old | new | speedup |\n|-|-|-|-|\n| 8 | 6 | 2 | 3.0 |\n", "n=8=6 | n=8=2 [unit]"},
        {"| n | old | new | speedup |\n|-|-|-|-|\n| 8 | 2 | 6 | 3.0 |\n", "refused: --unit"},
        {"Patch:\n" ROW(1) "No patch:\n" ROW(2), "BM_a=2 | BM_a=1"},
        {"Optimized\n" ROW(1) "Non-optimized\n" ROW(2), "BM_a=2 | BM_a=1"},
        {"| op | main | mine |\n| f | 2 ns  |  1 ns\n", "f=2 | f=1 [sides]"},
        {"Old\nf  3.5  4.5\nTotal: 9 s\nNew\nf  1.5  2.5\nTotal: 8 s\n",
         "refused: no header says"});
}

static void decimal_commas_make_a_point_group(void **state) {
    (void)state;
    assert_readings({"name;time (ns)\na;1.235\nb;2,5\n", "a=1235 b=2.5"},
                    {"name;time (ns)\na;1.235\nb;2.5\n", "a=1.235 b=2.5"},
                    {"name;time (ns)\na;1.235\n", "a=1.235 [comma]"},
                    {"| name | time (ns) |\n| a | 1.235 |\n| b | 1,235 |\n| c | 0,5 |\n",
                     "a=1235 b=1.235 c=0.5"});
}

enum { MOST_COLUMNS = 8, CASES = 6 };

typedef struct {
    const char *title;
    char cells[CASES][32];
} Drawn;

static void write_table(GString *text, GRand *random, Drawn *columns, int count, int shape) {
    static const char *const shapes[][3] = {{"| ", " | ", " |"}, {"", ",", ""},
                                            {"", ";", ""},       {"", "\t", ""},
                                            {"  ", "    ", ""},  {"", " | ", ""}};
    for (int i = count - 1; i > 0; i--) {
        int other = g_rand_int_range(random, 0, i + 1);
        Drawn moved = columns[i];
        columns[i] = columns[other];
        columns[other] = moved;
    }
    for (int row = -1; row < CASES; row++) {
        for (int i = 0; i < count; i++)
            g_string_append_printf(text, "%s%s", shapes[shape][i > 0],
                                   row < 0 ? columns[i].title : columns[i].cells[row]);
        g_string_append_printf(text, "%s\n", shapes[shape][2]);
    }
}

/* Case i takes 100(i + 1) us before and i + 2 times that after; pairs of cases share a name. */
static char *draw_table(GRand *random) {
    static const char *const parameters[] = {"N", "threads", "dtype", "size", "B",
                                             "S", "max len", "bytes", "rank"};
    static const char *const titles[][3] = {{"before (us)", "after (us)", "time (us)"},
                                            {"old", "new", "Mean"},
                                            {"master ops/s", "PR ops/s", "ops/s"}};
    int style = g_rand_int_range(random, 0, 3), shape = g_rand_int_range(random, 0, 6);
    bool paired = g_rand_boolean(random);
    const char *parameter = parameters[g_rand_int_range(random, 0, G_N_ELEMENTS(parameters))];
    GString *text = g_string_new(NULL);
    for (int table = 0; table < 2 - paired; table++) {
        Drawn columns[MOST_COLUMNS] = {{.title = "name"},
                                       {.title = parameter},
                                       {.title = paired ? "speedup" : "Error"},
                                       {.title = titles[style][paired ? 0 : 2]},
                                       {.title = titles[style][1]}};
        for (int i = 0; i < CASES; i++) {
            g_snprintf(columns[0].cells[i], sizeof *columns->cells, "f%d", i / 2);
            g_snprintf(columns[1].cells[i], sizeof *columns->cells, "%d", 8 << i % 2);
            g_snprintf(columns[2].cells[i], sizeof *columns->cells, "%.2f", g_rand_double(random));
            for (int side = 0; side < 2; side++) {
                double us = 100.0 * (i + 1) * (side || table ? i + 2 : 1);
                g_snprintf(columns[3 + side].cells[i], sizeof *columns->cells, "%.4f%s",
                           style == 2 ? 1e6 / us : us, style == 1 ? " us" : "");
            }
        }
        g_string_append(text, paired ? "" : table ? "After:\n" : "Before:\n");
        write_table(text, random, columns, 4 + paired, shape);
    }
    return g_string_free(text, FALSE);
}

static bool has_the_drawn_ratios(const Record *record) {
    const Side *before = record_side(record, 0), *after = record_side(record, 1);
    for (guint i = 0; i < before->benchmarks->len; i++) {
        const Benchmark *old = before->benchmarks->pdata[i], *new = side_find(after, old->name);
        if (!new || old->samples->len != 1 || new->samples->len != 1 ||
            fabs(g_array_index(new->samples, Sample, 0).ns /
                     g_array_index(old->samples, Sample, 0).ns -
                 (i + 2)) > 1e-3)
            return false;
    }
    return before->benchmarks->len == CASES;
}

static void any_order_of_columns_gives_the_same_ratios(void **state) {
    (void)state;
    enum { TRIALS = 400 };
    int read = 0;
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = draw_table(random);
        g_autoptr(Record) record = parse_text(text, NULL);
        if (!record || record->sides->len != 2)
            continue;
        read++;
        if (!has_the_drawn_ratios(record))
            fail_msg("seed %u is misread:\n%s", seed, text);
    }
    assert_in_range(read, TRIALS * 9 / 10, TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_columns_are_the_name),
        cmocka_unit_test(titles_part_tables),
        cmocka_unit_test(untitled_tables_stay_apart),
        cmocka_unit_test(no_row_is_lost_and_a_total_is_no_case),
        cmocka_unit_test(one_clock_is_kept),
        cmocka_unit_test(a_label_is_next_to_its_table),
        cmocka_unit_test(doubt_is_refused_and_a_flag_settles_it),
        cmocka_unit_test(a_lone_file_may_name_its_sides_otherwise),
        cmocka_unit_test(decimal_commas_make_a_point_group),
        cmocka_unit_test(any_order_of_columns_gives_the_same_ratios),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
