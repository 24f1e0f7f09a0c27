/* Which way a pair is measured, from made-up heats, so that no answer depends on a clock. */
#include "support/test.h"

#include "measure/runners/command_way.h"

#include <math.h>

/* A pair that takes 0.2 s before. Each ratio is of CPU times. */
typedef struct {
    double ratios[3];      /* whole, in short turns, and in long */
    double share_in_turns; /* of its CPU time alone; 0 is 1 */
    Lap before, after;     /* what else their laps have */
    guint from;            /* the first heat whose laps have that */
} Pair;

static Duel duel;

static Way way_after(guint heats, Pair pair) {
    g_clear_pointer(&duel.heats, g_array_unref);
    duel = (Duel){
        .margin = 0.02, .cache_bytes = 32e6, .heats = g_array_new(FALSE, FALSE, sizeof(Heat))};
    for (int shortest = 0; duel.heats->len < heats;) {
        Heat heat = {.turn_ticks = way_next_turn(&duel)};
        if (duel.heats->len >= pair.from)
            heat.laps[0] = pair.before, heat.laps[1] = pair.after;
        shortest = shortest ?: heat.turn_ticks;
        double ratio = pair.ratios[!heat.turn_ticks ? 0 : heat.turn_ticks == shortest ? 1 : 2];
        heat.laps[0].cpu = 0.2 * (heat.turn_ticks && pair.share_in_turns ? pair.share_in_turns : 1);
        heat.laps[1].cpu = heat.laps[0].cpu * ratio * (1 + 0.002 * sin(duel.heats->len));
        for (int side = 0; side < 2; side++) {
            heat.laps[side].wall = 3 * heat.laps[side].cpu;
            heat.laps[side].looks = 200;
        }
        way_add(&duel, &heat);
    }
    return duel.way;
}

static guint samples(void) {
    guint count = 0;
    for (guint i = 0; i < duel.heats->len; i++)
        count += way_counts(&duel, i);
    return count;
}

static void turns_that_agree_with_whole_runs_go_on(void **state) {
    (void)state;
    assert_int_equal(way_after(21, (Pair){.ratios = {1.03, 1.03, 1.03}}), WAY_TURNS);
    assert_int_equal(samples(), 20);
    assert_close(way_seconds(&duel, 5, 0), 0.2, 1e-9);
    assert_int_equal(way_after(1, (Pair){.ratios = {1.03, 1.03, 1.03}}), WAY_TURNS);
    assert_close(way_seconds(&duel, 0, 0), 0.6, 1e-9);
}

/* The first look at a verdict comes with the fifth sample. */
static void turns_that_mislead_end_before_the_first_look(void **state) {
    (void)state;
    assert_int_equal(way_after(6, (Pair){.ratios = {0.92, 1.1, 1.1}}), WAY_APART);
    assert_contains(duel.cause, "% without");
    assert_int_equal(samples(), 4);
    assert_int_equal(way_after(5, (Pair){.ratios = {1.05, 1.08, 1.02}}), WAY_APART);
    assert_contains(duel.cause, "in short turns");
    assert_int_equal(samples(), 1);
    assert_int_equal(way_after(6, (Pair){.ratios = {1, 1, 1}, .share_in_turns = 0.5}), WAY_APART);
    assert_int_equal(way_after(3, (Pair){.ratios = {2, 2, 2}}), WAY_APART);
}

static void more_memory_on_one_side_lengthens_the_turns(void **state) {
    (void)state;
    way_after(1,
              (Pair){.ratios = {1, 1, 1}, .before.peak_bytes = 20e6, .after.peak_bytes = 20.1e6});
    assert_int_equal(way_next_turn(&duel), 1);
    way_after(1,
              (Pair){.ratios = {1, 1, 1}, .before.peak_bytes = 10e6, .after.peak_bytes = 19.9e6});
    assert_int_equal(way_next_turn(&duel), 20);
}

static void what_cpu_time_would_miss_is_timed_by_the_clock(void **state) {
    (void)state;
    assert_int_equal(way_after(5, (Pair){.ratios = {1, 1, 1}, .after.idle_looks = 3}), WAY_WHOLE);
    assert_string_equal(duel.cause, "after waits");
    assert_close(way_seconds(&duel, 0, 0), 0.6, 1e-9);
    assert_int_equal(way_after(9, (Pair){.ratios = {1, 1, 1}, .before.idle_looks = 60, .from = 8}),
                     WAY_WHOLE);
    assert_int_equal(samples(), 1);
    assert_int_equal(way_after(1, (Pair){.ratios = {1, 1, 1}, .after.parallel_looks = 20}),
                     WAY_WHOLE);
    assert_int_equal(
        way_after(4, (Pair){.ratios = {1, 1, 1}, .before.idle_looks = 9, .after.idle_looks = 9}),
        WAY_WHOLE);
    assert_int_equal(
        way_after(20, (Pair){.ratios = {1, 1, 1}, .before.idle_looks = 2, .after.idle_looks = 2}),
        WAY_TURNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_that_agree_with_whole_runs_go_on),
        cmocka_unit_test(turns_that_mislead_end_before_the_first_look),
        cmocka_unit_test(more_memory_on_one_side_lengthens_the_turns),
        cmocka_unit_test(what_cpu_time_would_miss_is_timed_by_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
