/* What large tensors and many threads rest on, without the memory or the CPUs for them. */
#include "judge/threads.h"
#include "support/test.h"
#include "worker/parallel_pass.h"
#include "worker/ranges.h"

#include <math.h>
#include <stdatomic.h>

static bool covers(const Ranges *ranges, int64_t first, int64_t last) {
    for (int i = 0; i < ranges->count; i++)
        if (ranges->each[i].first <= first && last < ranges->each[i].first + ranges->each[i].count)
            return true;
    return false;
}

static void a_sample_holds_the_ends_and_both_boundaries(void **state) {
    (void)state;
    const int64_t rows = 65551, cols = 65549, size = rows * cols;
    const abba_layout layout = {.elements = {size, cols}, .line = rows};
    Ranges whole, sums;
    ranges_choose(&whole, &layout, 0, 256, 1);
    ranges_choose(&sums, &layout, 1, 256, 1);
    assert_true(covers(&whole, 0, 1) && covers(&whole, size - 2, size - 1));
    for (int bits = 31; bits <= 32; bits++) {
        int64_t boundary = INT64_C(1) << bits;
        assert_true(covers(&whole, boundary - 2, boundary + 2));
        assert_true(covers(&sums, boundary / rows - 1, boundary / rows + 1));
    }
}

typedef struct {
    _Atomic uint64_t length, squares;
} Tally;

/* Differences of squares add up to count² only if the pieces leave no gap and do not overlap. */
static void tally_piece(void *context, int64_t first, int64_t count) {
    Tally *tally = context;
    uint64_t begin = (uint64_t)first, end = begin + (uint64_t)count;
    tally->length += end - begin;
    tally->squares += end * end - begin * begin;
}

static void a_sweep_visits_each_place_once(void **state) {
    (void)state;
    const uint64_t counts[] = {0, 1, (1 << 24) + 1, (UINT64_C(1) << 32) + 7};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        Tally tally = {0, 0};
        parallel_pass((int64_t)counts[i], tally_piece, &tally);
        assert_int_equal(tally.length, counts[i]);
        assert_int_equal(tally.squares, counts[i] * counts[i]);
    }
}

static void speedup_is_the_inverse_ratio(void **state) {
    (void)state;
    g_autoptr(Record) record = record_new();
    side_set(record_add_side(record, "before"), "threads", "1");
    side_set(record_add_side(record, "after"), "threads", "4,2");
    const Result results[] = {{"sum/threads=4", .ratio = 0.4, .low = 0.25, .high = 0.5},
                              {"sum/threads=2", .ratio = 0.625},
                              {"failed/threads=2", .ratio = NAN}};
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_append_vals(list, results, G_N_ELEMENTS(results));
    g_auto(Speedups) speedups = speedups_find(
        &(Comparison){record_side(record, 0), record_side(record, 1), .results = list});
    assert_int_equal(speedups.names->len, 1);
    assert_string_equal(speedups.names->pdata[0], "sum");
    assert_int_equal(speedups.points->len, 3);
    const SpeedupPoint *points = (const SpeedupPoint *)speedups.points->data;
    assert_close(points[0].speedup, 1, 0);
    assert_close(points[1].speedup, 1.6, 1e-12);
    assert_close(points[2].threads, 4, 0);
    assert_close(points[2].low, 2, 0);
    assert_close(points[2].high, 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_holds_the_ends_and_both_boundaries),
        cmocka_unit_test(a_sweep_visits_each_place_once),
        cmocka_unit_test(speedup_is_the_inverse_ratio),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
