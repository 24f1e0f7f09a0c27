/* Seeded simulations of whole rankings, through the real loop of rounds. */
#include "judge/ranking.h"
#include "measure/schedule.h"
#include "support/records.h"
#include "support/test.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>

enum { TRIALS = 200 };

typedef struct {
    int count;
    double times[MOST_CANDIDATES]; /* 0: it is wrong */
    double spread;                 /* of a round's log ratio */
    bool heavy_tails;
    double budget; /* in rounds */
} World;

typedef struct {
    Task task;
    CaseRun run;
    int pair;
} Mock;

static gsl_rng *noise;
static guint rounds_run;

static bool mock_round(LiveRun *run, Task *task, GError **error) {
    (void)error;
    const World *world = run->state;
    Mock *mock = (Mock *)task;
    double times[2];
    for (int side = 0; side < 2; side++) {
        times[side] = world->times[pair_member(mock->pair, side)];
        if (times[side] == 0) {
            benchmark_end(mock->run.sides[side], OUTCOME_FAILED, "wrong");
            return true;
        }
    }
    double draw = world->heavy_tails ? gsl_ran_tdist(noise, 2.5) : gsl_ran_ugaussian(noise);
    double ratio = times[1] / times[0] * exp(world->spread * draw);
    benchmark_add(mock->run.sides[BEFORE], times[0], 1);
    add_round(mock->run.sides[AFTER], times[0] * ratio, 1, ratio, ratio);
    task->seconds += task->next_seconds = 1;
    rounds_run++;
    return true;
}

static Record *simulate(const World *world) {
    Record *record = two_sides(true);
    int pairs = pair_count(world->count);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new(), candidates = g_ptr_array_new();
    g_autofree Mock *mocks = g_new0(Mock, pairs);
    for (int i = 0; i < pairs; i++) {
        g_autofree char *name = pair_name("case", i);
        mocks[i] = (Mock){{.name = "case", .cases = g_ptr_array_new()}, .pair = i};
        for (guint side = 0; side < 2; side++)
            mocks[i].run.sides[side] = side_benchmark(record_side(record, side), name);
        g_ptr_array_add(mocks[i].task.cases, &mocks[i].run);
        g_ptr_array_add(tasks, &mocks[i]);
    }
    g_ptr_array_set_size(candidates, world->count);
    for (int i = 0; i < world->count; i++) {
        g_autofree char *key = g_strdup_printf(CANDIDATE_KEY, i + 1);
        side_format(stored_side(record), key, "%c", 'a' + i);
    }
    Plan plan = {.goal = {.margin = DEFAULT_MARGIN, .sharing = pairs},
                 .budget = world->budget,
                 .candidates = candidates,
                 .silent = true};
    LiveRun run = {plan, 1, .record = record, .tasks = tasks, .state = (void *)world};
    assert_true(schedule_rounds(&(Runner){.round = mock_round}, &run, NULL));
    for (int i = 0; i < pairs; i++)
        g_ptr_array_unref(mocks[i].task.cases);
    return record;
}

static Ranking *ranked(const Record *record) {
    return ranking_new(record, &(JudgeOptions){.margin = NAN}, NULL);
}

/* "c best, a tied, ..." It lasts until exit. */
static const char *order_in(World world) {
    g_autoptr(Record) record = simulate(&world);
    g_autoptr(Ranking) ranking = ranked(record);
    g_autoptr(GString) text = g_string_new(NULL);
    const Entrant *entrants = ((RankedCase *)ranking->cases->pdata[0])->entrants;
    for (int i = 0; i < world.count; i++)
        g_string_append_printf(text, "%s%c %s", i ? ", " : "", 'a' + entrants[i].candidate,
                               place_name(entrants[i].place));
    return g_intern_string(text->str);
}

/* How many rankings: call one slower that is within half the margin of the truly best; have an
 * interval that misses; have only the truly best unbeaten. */
typedef struct {
    int wronged, missed, singled_out;
} Tally;

static Tally tally_of(const char *what, World world) {
    int trials = g_getenv("RANKING_TRIALS")
                     ? (int)g_ascii_strtoll(g_getenv("RANKING_TRIALS"), NULL, 10)
                     : TRIALS;
    Tally tally = {0};
    double least = INFINITY;
    for (int i = 0; i < world.count; i++)
        least = fmin(least, world.times[i]);
    rounds_run = 0;
    for (int trial = 0; trial < trials; trial++) {
        g_autoptr(Record) record = simulate(&world);
        g_autoptr(Ranking) ranking = ranked(record);
        const Entrant *entrants = ((RankedCase *)ranking->cases->pdata[0])->entrants;
        bool wronged = false, missed = false;
        for (const Entrant *entrant = entrants; entrant < entrants + world.count; entrant++) {
            double time = world.times[entrant->candidate],
                   ratio = time / world.times[entrants->candidate];
            wronged |= entrant->place == PLACE_SLOWER && time <= least * (1 + DEFAULT_MARGIN / 2);
            missed |= ratio < entrant->low || ratio > entrant->high;
        }
        tally.wronged += wronged;
        tally.missed += missed;
        tally.singled_out +=
            world.times[entrants->candidate] == least && entrants[1].place == PLACE_SLOWER;
    }
    printf("  %-32s of %d: %3d wronged, %3d missed, %4d singled out; %u rounds each\n", what,
           trials, tally.wronged, tally.missed, tally.singled_out, rounds_run / trials);
    assert_true(tally.wronged <= trials / 20 && tally.missed <= trials / 20);
    tally.singled_out = tally.singled_out * 100 / trials;
    return tally;
}

static void errors_stay_under_five_percent(void **state) {
    (void)state;
    tally_of("8 equal, noise 3%", (World){8, {1, 1, 1, 1, 1, 1, 1, 1}, 0.03, .budget = 150});
    World edge = {8, {1.01, 1, 1.01, 1, 1.01, 1, 1.01, 1}, 0.01, .budget = 400};
    tally_of("4 at half the margin", edge);
    edge.heavy_tails = true;
    tally_of("the same, heavy tails", edge);
    tally_of("a slope of 3% a candidate",
             (World){8, {1.21, 1.18, 1.15, 1.12, 1.09, 1.06, 1.03, 1}, 0.02, .budget = 200});
}

static void a_lead_of_the_margin_is_found(void **state) {
    (void)state;
    World world = {8, {1.02, 1.02, 1.02, 1.02, 1.02, 1, 1.02, 1.02}, 0.005, .budget = 1000};
    assert_true(tally_of("one ahead by the margin", world).singled_out >= 95);
}

static void clear_losers_cost_few_rounds_in_any_order(void **state) {
    (void)state;
    rounds_run = 0;
    assert_string_equal(order_in((World){6, {6, 5, 4, 3, 2, 1}, 1e-3, .budget = INFINITY}),
                        "f best, e slower, d slower, c slower, b slower, a slower");
    assert_true(rounds_run <= 2 * 5 * PAIRED_FIRST_LOOK);
}

static void the_best_need_not_be_the_first_of_a_tie(void **state) {
    (void)state;
    assert_string_equal(order_in((World){4, {1.003, 1.5, 1, 1.006}, 1e-4, .budget = INFINITY}),
                        "c best, a tied, d tied, b slower");
}

static void every_candidate_is_checked_whatever_the_budget(void **state) {
    (void)state;
    assert_string_equal(order_in((World){4, {0, 3, 2, 0}, 1e-3, .budget = 1e-9}),
                        "c best, b undecided, a failed, d failed");
    assert_string_equal(order_in((World){2, {1, 0}, 1e-3, .budget = 99}), "a unranked, b failed");
}

static void pairs_that_contradict_each_other_give_no_best(void **state) {
    (void)state;
    g_autoptr(Record) record = simulate(&(World){3, {1, 1, 1}, .budget = 1e-9});
    const double ratios[] = {0.5, 2, 0.5};
    for (int pair = 0; pair < 3; pair++) {
        g_autofree char *name = pair_name("case", pair);
        g_array_set_size(side_find(stored_side(record), name)->samples, 0);
        add_rounds(record, name, ratios[pair], ratios[pair], 10);
    }
    g_autoptr(Ranking) ranking = ranked(record);
    g_autofree char *text = rendered(REPORT_RANKING, ranking, FORMAT_TEXT);
    assert_contains(text, "the pairs contradict each other");
    assert_contains(text, "Exit 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_stay_under_five_percent),
        cmocka_unit_test(a_lead_of_the_margin_is_found),
        cmocka_unit_test(clear_losers_cost_few_rounds_in_any_order),
        cmocka_unit_test(the_best_need_not_be_the_first_of_a_tie),
        cmocka_unit_test(every_candidate_is_checked_whatever_the_budget),
        cmocka_unit_test(pairs_that_contradict_each_other_give_no_best),
    };
    noise = gsl_rng_alloc(gsl_rng_mt19937);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(noise);
    return failures;
}
