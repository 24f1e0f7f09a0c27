/* Steps and creep in seeded synthetic histories, paired and unpaired. */
#include "history/world.h"
#include "judge/history/history.h"

#define NOISE 0.005
#define DRIFT 0.01

static const Series *paired(World *world) {
    Timeline *timeline = world->timeline;
    Prober prober = world_prober(world);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "case");
    timeline->anchor = timeline->line->pdata[0];
    survey_line(timeline, names, &prober);
    judge_history(timeline, &prober);
    return timeline->series->pdata[0];
}

/* Each log claims a tenth of the error by which the runs really differ. */
static const Series *unpaired(World *world) {
    Series *series = timeline_add_series(world->timeline, "case", NULL, world->timeline->line);
    for (guint i = 0; i < COMMITS; i++)
        series_point(series, i)->change =
            (Estimate){world->time[i] + gsl_ran_gaussian(world->random, DRIFT), DRIFT / 10, 4};
    judge_history(world->timeline, NULL);
    return series;
}

static void plant_creep(World *world) {
    for (guint commit = 10; commit < 50; commit += 4)
        plant(world, commit, 1.008);
}

static void an_unchanged_history_has_no_finding(void **state) {
    (void)state;
    int clean[3] = {0};
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) calm = world_new(seed, NOISE), loud = world_new(seed, 4 * NOISE);
        g_autoptr(World) logs = world_new(seed, 0);
        clean[0] += found(paired(calm), "");
        clean[1] += found(paired(loud), "");
        clean[2] += found(unpaired(logs), "");
    }
    for (int i = 0; i < 3; i++)
        assert_in_range(clean[i], 95, TRIALS);
}

static void a_step_is_placed_anywhere_on_the_line(void **state) {
    (void)state;
    int named = 0, covered = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, NOISE);
        guint commit = 1 + seed % (COMMITS - 1);
        plant(world, commit, 1.05);
        const Series *series = paired(world);
        g_autofree char *expected = g_strdup_printf("step+ %u", commit);
        named += found(series, expected);
        covered += series->findings->len && covers(series_finding(series, 0)->change, 1.05);
    }
    assert_in_range(named, 95, TRIALS);
    assert_in_range(covered, 88, TRIALS);
}

static void steps_are_told_apart_even_side_by_side(void **state) {
    (void)state;
    int named = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, NOISE);
        plant(world, 15, 1.05);
        plant(world, 16, 1.04);
        plant(world, 40, 1.1);
        plant(world, 41, 1 / 1.1);
        named += found(paired(world), "step+ 15, step+ 16, step+ 40, step- 41");
    }
    assert_in_range(named, 95, TRIALS);
}

static void ten_small_steps_are_creep(void **state) {
    (void)state;
    int named = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) world = world_new(seed, NOISE);
        plant_creep(world);
        const Series *series = paired(world);
        named += series->findings->len == 1 && found(series, "creep+ *") &&
                 fabs(series_finding(series, 0)->change.ratio - pow(1.008, 10)) < 0.015;
    }
    assert_in_range(named, 95, TRIALS);
}

static void a_step_is_no_part_of_the_creep_around_it(void **state) {
    (void)state;
    g_autoptr(World) world = world_new(0, NOISE / 5);
    plant_creep(world);
    plant(world, 28, 1.2);
    const Series *series = paired(world);
    assert_true(found(series, "creep+ *, step+ 28"));
    assert_close(series_finding(series, 0)->change.ratio, pow(1.008, 10), 0.005);
    assert_close(series->overall.ratio, 1.2 * pow(1.008, 10), 0.01);
}

static void a_step_among_skipped_commits_is_a_range(void **state) {
    (void)state;
    g_autoptr(World) world = world_new(0, NOISE);
    plant(world, 31, 1.05);
    world->outcome[30] = OUTCOME_SKIPPED;
    world->outcome[31] = OUTCOME_FAILED;
    const Series *series = paired(world);
    assert_string_equal(findings_of(series), "range+ 30..32");
    assert_int_equal(series_point(series, 31)->outcome, OUTCOME_FAILED);
    assert_false(point_is_measured(series_point(series, 31)));
}

static void a_case_takes_an_anchor_that_can_run_it(void **state) {
    (void)state;
    g_autoptr(World) world = world_new(0, NOISE);
    for (guint i = 0; i < COMMITS; i++) {
        world->outcome[i] = i < 10 ? OUTCOME_SKIPPED : OUTCOME_TIMED;
        world->new_buffers[i] = i >= 40;
    }
    plant(world, 20, 1.05);
    plant(world, 50, 1.05);
    const Series *first = paired(world);
    assert_int_equal(world->timeline->series->len, 2);
    const Series *second = world->timeline->series->pdata[1];
    assert_string_equal(first->anchor->id, "10");
    assert_string_equal(findings_of(first), "step+ 20");
    assert_string_equal(second->anchor->id, "40");
    assert_string_equal(findings_of(second), "step+ 50");
}

static void a_second_run_asks_for_no_new_round(void **state) {
    (void)state;
    for (guint seed = 0; seed < 10; seed++) {
        g_autoptr(World) world = world_new(seed, 4 * NOISE);
        plant(world, 1, 1.03);
        plant_creep(world);
        const char *findings = findings_of(paired(world));
        guint rounds = world->rounds;
        g_ptr_array_set_size(world->timeline->series, 0);
        assert_string_equal(findings_of(paired(world)), findings);
        assert_int_equal(world->rounds, rounds);
    }
}

static void logs_show_steps_and_creep_but_no_lone_outlier(void **state) {
    (void)state;
    int steps = 0, creeps = 0;
    for (guint seed = 0; seed < TRIALS; seed++) {
        g_autoptr(World) stepped = world_new(seed, 0), creeping = world_new(seed, 0);
        plant(stepped, 20, 1.1);
        plant(stepped, 45, 0.9);
        stepped->time[33] += 0.3;
        plant_creep(creeping);
        steps += found(unpaired(stepped), "step+ 20, step- 45") &&
                 warnings_have(stepped->timeline->warnings, "outlier");
        const Series *series = unpaired(creeping);
        creeps += series->findings->len == 1 && found(series, "creep+ *");
    }
    assert_in_range(steps, 90, TRIALS);
    assert_in_range(creeps, 90, TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_history_has_no_finding),
        cmocka_unit_test(a_step_is_placed_anywhere_on_the_line),
        cmocka_unit_test(steps_are_told_apart_even_side_by_side),
        cmocka_unit_test(ten_small_steps_are_creep),
        cmocka_unit_test(a_step_is_no_part_of_the_creep_around_it),
        cmocka_unit_test(a_step_among_skipped_commits_is_a_range),
        cmocka_unit_test(a_case_takes_an_anchor_that_can_run_it),
        cmocka_unit_test(a_second_run_asks_for_no_new_round),
        cmocka_unit_test(logs_show_steps_and_creep_but_no_lone_outlier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
