/* What surrounds a pasted table, and how its sides are told apart. */
#include "log/reading.h"

#define ROW(time) "BM_a   " #time " ns   1 ns   100\n"
#define TF "Benchmark   Time(ns) Iterations\n"

static void each_line_may_have_a_prefix(void **state) {
    (void)state;
    static const char *const prefixes[] = {
        "    ",
        "\t",
        "> ",
        "> > ",
        "// ",
        "# ",
        "17: ",
        "DEBUG: ",
        "\033[0;32m",
        "\xc2\xa0\xc2\xa0",
        "2024-05-01T10:20:30.1234567Z ",
        "[2024-05-01T10:20:30.123Z] ",
        "[10:20:30] ",
        "10:20:30  ",
        "bench\tRun it\t2024-05-01T10:20:30.1234567Z ",
        "I0501 10:20:30.123456  77 run.cc:9] ",
        "2024/05/01 10:20:30 ",
        "#12 3.456 ",
        "[   12.345678] ",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        const char *p = prefixes[i];
        g_autofree char *text = g_strdup_printf(
            "%sAfter:\n%s" TF "%s-----\n%sf  7  100\n%sBefore:\n%sf  9  100\n", p, p, p, p, p, p);
        assert_readings({text, "f=9 | f=7"});
    }
}

static void line_ends_and_encodings(void **state) {
    (void)state;
    assert_readings(
        {"\xef\xbb\xbf" TF "BM_a  7  9\r\nBM_b  8  9\rBM_c  9  9", "BM_a=7 BM_b=8 BM_c=9"},
        {"\033[32mBM_a  \033[m\033[33m5 ns  5 ns \033[m\033[36m 9\033[m\n", "BM_a=5"},
        {"BM_a  12\u202f345 ns  1 ns  9\n", "BM_a=12345"},
        {"<pre>" ROW(5) "</pre>\n`BM_b  6 ns  1 ns  9`\n", "BM_a=5 BM_b=6"},
        {"BM_\xe6\xbc\xa2\x01  5 ns  1 ns  9\n", "BM_\xe6\xbc\xa2\x01=5"},
        {"\nBM_caf\xe9  5 ns\n", "error: log:2: byte 8 (0xe9) is not UTF-8"},
        {"\xff\xfe"
         "B",
         "error: log:1: byte 1 (0xff) is not UTF-8 text; it looks like UTF-16"},
        {" \n\n", "error: log:1: the file is empty"});
}

static void wrapped_rows(void **state) {
    (void)state;
    assert_readings(
        {TF "BM_a  7  100\n2.5M items/s\nBM_b  8  100 2.5M\nitems/s\n", "BM_a=7 BM_b=8"},
        {TF "BM_a\n  7  100\nBM_b  8\n100\n", "BM_a=7 BM_b=8"},
        {"BM_a  7\nus  1 us  9\nBM_b  8 ns  1\nns  9\nBM_c  9 ns  1 ns\n9\n",
         "BM_a=7000 BM_b=8 BM_c=9"},
        {"BenchmarkA-8  100\n5 ns/op\nBenchmarkB-8  100  6\nns/op\n",
         "BenchmarkA-8=5 BenchmarkB-8=6"},
        {"BM_a  500  33 1.0\nMFlops/s\n", "BM_a=33"},
        {TF "BM_t<int,\nlong>  7  100\n", "BM_t<int, long>=7"},
        {TF "BM_a  7  100\n2 of them are faster\n", "BM_a=7"});
}

static void markers_work_in_either_order(void **state) {
    (void)state;
    static const char *const markers[][2] = {
        {"BEFORE", "after"},
        {"old:", "NEW:"},
        {"### Baseline", "### Optimized"},
        {"**Before**", "**After**"},
        {"=== master ===", "=== this PR ==="},
        {"<details><summary>Before</summary>", "<details><summary>After</summary>"},
        {"Results without this PR:", "Results with this PR:"},
        {"w/o patch", "w/ patch"},
        {"On main:", "main + patch:"},
        {"Before this change (old allocator):", "After this change, compared with the old one:"},
        {"I ran it twice. Here is what I get on master:", "And this is the new code:"},
        {"note: before", "note: after"},
        {"1. before optimization", "2. after optimization"},
        {"previous", "PR"},
        {"Before the change the numbers were", "After the change the numbers are"},
        {"- Before:", "- After:"},
        {"==> old.txt <==", "==> new.txt <=="},
        {"Before -", "After -"},
        {"Before: commit 1a2b3c", "After: commit 4d5e6f"},
        {"Benchmark before", "Benchmark after"},
        {"Benchmark (old)", "Benchmark (new)"},
        {"Baseline, CPU time:", "New, CPU time:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        g_autofree char *before = g_strconcat(markers[i][0], "\n```text\n" ROW(9) "```\n", NULL);
        g_autofree char *after = g_strconcat(markers[i][1], "\n\n$ ./bench\n" ROW(7), NULL);
        g_autofree char *forward = g_strconcat("A new, faster copy\n\n", before, after, NULL);
        g_autofree char *backward = g_strconcat(after, before, "The old one is gone.\n", NULL);
        assert_readings({forward, "BM_a=9 | BM_a=7"}, {backward, "BM_a=9 | BM_a=7"});
    }
}

static void inferred_sides_come_with_a_warning(void **state) {
    (void)state;
    assert_readings(
        {"On my machine:\n" ROW(7) "Without this PR:\n" ROW(9), "BM_a=9 | BM_a=7 [sides]"},
        {"Before:\n" ROW(9) "With AVX2:\n" ROW(7), "BM_a=9 | BM_a=7 [sides]"},
        {"Current:\n" ROW(9) "New:\n" ROW(7), "BM_a=9 | BM_a=7 [sides]"},
        {ROW(9) "VS\n" ROW(7), "BM_a=9 | BM_a=7 [sides]"},
        {"$ cat new.txt\n" ROW(7) "$ cat old.txt\n" ROW(9), "BM_a=9 | BM_a=7 [sides]"},
        {ROW(9) "(before)\n" ROW(7) "(after)\n", "BM_a=9 | BM_a=7 [sides]"},
        {"Before and after:\n" ROW(9) "Second:\n" ROW(7), "BM_a=9 | BM_a=7 [sides]"},
        {"Before:\n" ROW(9) "After:\n" ROW(7) "With AVX-512:\n" ROW(3), "BM_a=9 | BM_a=7 [sides]"},
        {"Old\n" ROW(9) "New\n" ROW(7) "New, 4 threads\n" ROW(3),
         "BM_a=9 | BM_a=7 BM_a (4 threads)=3 [packages]"},
        {"x86:\n" ROW(9) "Arm:\n" ROW(7) "POWER:\n" ROW(3),
         "BM_a (x86)=9 BM_a (Arm)=7 BM_a (POWER)=3 [packages]"},
        {"Before:\n" ROW(9) "After:\n", "BM_a=9 [sides]"});
}

static void other_arrangements(void **state) {
    (void)state;
    assert_readings(
        {"Run 1:\n" ROW(9) "Run 2:\n" ROW(7), "BM_a=9,7"},
        {"Running ./bench\n" ROW(9) "Running ./bench\n" ROW(7), "BM_a=9,7"},
        {"Before:\n" ROW(9) "After:\n" ROW(7) "Before:\n" ROW(8) "After:\n" ROW(6),
         "BM_a=9,8 | BM_a=7,6 [mixed]"},
        {"Before:\n" ROW(9) "Large:\nBM_b 5 ns\nAfter:\n" ROW(7), "BM_a=9 BM_b=5 | BM_a=7"},
        {"Before:\nRun with the new harness:\n" ROW(9) "After:\n" ROW(7), "BM_a=9 | BM_a=7"},
        {"<!--\nBefore merging:\n-->\n" ROW(9), "BM_a=9"},
        {"Before: " ROW(9) "After:  " ROW(7), "BM_a=9 | BM_a=7"},
        {"```diff\n-" ROW(9) "+" ROW(7) "```\n", "BM_a=9 | BM_a=7"},
        {"- " ROW(9) "- " ROW(7), "BM_a=9,7"},
        {"Before:\n" ROW(9) "After:\nBM_b 5 ns\n", "BM_a=9 | BM_b=5"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_may_have_a_prefix),
        cmocka_unit_test(line_ends_and_encodings),
        cmocka_unit_test(wrapped_rows),
        cmocka_unit_test(markers_work_in_either_order),
        cmocka_unit_test(inferred_sides_come_with_a_warning),
        cmocka_unit_test(other_arrangements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
