/* Bisection of seeded synthetic histories. */
#include "history/world.h"
#include "judge/history/history.h"

#define NOISE 0.005

static const Series *bisected(World *world) {
    Timeline *timeline = world->timeline;
    Prober prober = world_prober(world);
    Series *series =
        timeline_add_series(timeline, "case", timeline->line->pdata[0], timeline->line);
    bisect_series(series, &prober, timeline->warnings);
    return series;
}

static guint points_measured(const Series *series) {
    guint count = 0;
    for (guint i = 0; i < COMMITS; i++)
        count += point_is_measured(series_point(series, i));
    return count;
}

/* Returns the rounds that all the trials took. */
static guint expect_exact_answers(double noise) {
    guint named = 0, rounds = 0, points = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, noise);
        guint commit = 1 + seed % (COMMITS - 1);
        plant(world, commit, 1.05);
        g_autofree char *expected = g_strdup_printf("step+ %u", commit);
        const Series *series = bisected(world);
        named += found(series, expected) && world->pairs[commit - 1][commit];
        rounds += world->rounds;
        points += points_measured(series);
    }
    assert_in_range(named, 95, TRIALS);
    assert_in_range(points, 7 * TRIALS, 9 * TRIALS);
    return rounds;
}

static void the_culprit_is_named_and_noise_costs_only_rounds(void **state) {
    (void)state;
    guint calm = expect_exact_answers(NOISE), loud = expect_exact_answers(4 * NOISE);
    assert_true(loud > 2 * calm);
}

static void ends_that_do_not_differ_are_not_searched(void **state) {
    (void)state;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, 2 * NOISE);
        plant(world, 30, seed % 2 ? 1 : 0.9);
        const Series *series = bisected(world);
        assert_int_equal(series->overall.verdict, seed % 2 ? VERDICT_SAME : VERDICT_FASTER);
        assert_int_equal(points_measured(series), 2);
        assert_string_equal(findings_of(series), "");
    }
}

static void two_culprits_are_both_named(void **state) {
    (void)state;
    int named = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, NOISE);
        guint first = 1 + seed % 30, second = first + 1 + seed / 4;
        plant(world, first, 1.05);
        plant(world, second, 1.04);
        g_autofree char *expected = g_strdup_printf("step+ %u, step+ %u", first, second);
        named += found(bisected(world), expected);
    }
    assert_in_range(named, 95, TRIALS);
}

static void creep_blames_no_commit(void **state) {
    (void)state;
    int named = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, NOISE);
        for (guint commit = 10; commit < 50; commit += 4)
            plant(world, commit, 1.008);
        const Series *series = bisected(world);
        named += series->findings->len == 1 && found(series, "creep+ *");
    }
    assert_in_range(named, 95, TRIALS);
}

static void a_slowdown_that_was_undone_does_not_mislead(void **state) {
    (void)state;
    g_autoptr(World) world = world_new(0, NOISE);
    plant(world, 25, 1.3);
    plant(world, 38, 1 / 1.3);
    plant(world, 55, 1.05);
    assert_string_equal(findings_of(bisected(world)), "step+ 55");
}

static void bad_commits_are_passed_over_or_leave_a_range(void **state) {
    (void)state;
    static const struct {
        guint commit;
        const char *expected;
    } steps[] = {{29, "step+ 29"}, {31, "range+ 30..33"}, {34, "step+ 34"}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(World) world = world_new(0, NOISE);
        world->outcome[30] = world->outcome[32] = OUTCOME_SKIPPED;
        world->outcome[31] = OUTCOME_FAILED;
        plant(world, steps[i].commit, 1.05);
        const Series *series = bisected(world);
        assert_string_equal(findings_of(series), steps[i].expected);
        assert_int_equal(series_point(series, 31)->outcome, OUTCOME_FAILED);
    }
}

static void a_new_case_is_searched_from_its_first_commit(void **state) {
    (void)state;
    g_autoptr(World) world = world_new(0, NOISE);
    for (guint i = 0; i < 21; i++)
        world->outcome[i] = OUTCOME_SKIPPED;
    plant(world, 22, 1.05);
    const Series *series = bisected(world);
    assert_string_equal(series->anchor->id, "21");
    assert_string_equal(findings_of(series), "step+ 22");
}

static void an_interrupted_search_gives_a_range_that_holds_the_culprit(void **state) {
    (void)state;
    for (guint most = 20; most < 200; most += 7) {
        g_autoptr(World) world = world_new(most, NOISE);
        world->most_rounds = most;
        plant(world, 43, 1.05);
        const Series *series = bisected(world);
        assert_int_equal(series->findings->len, 1);
        const Finding *finding = series_finding(series, 0);
        assert_in_range(43, finding->from + 1, finding->to);
        assert_int_not_equal(finding->kind, FINDING_CREEP);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_culprit_is_named_and_noise_costs_only_rounds),
        cmocka_unit_test(ends_that_do_not_differ_are_not_searched),
        cmocka_unit_test(two_culprits_are_both_named),
        cmocka_unit_test(creep_blames_no_commit),
        cmocka_unit_test(a_slowdown_that_was_undone_does_not_mislead),
        cmocka_unit_test(bad_commits_are_passed_over_or_leave_a_range),
        cmocka_unit_test(a_new_case_is_searched_from_its_first_commit),
        cmocka_unit_test(an_interrupted_search_gives_a_range_that_holds_the_culprit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
