/* Seeded simulations of whole paired runs, early stopping included. */
#include "judge/paired.h"
#include "support/records.h"
#include "support/test.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>

enum { CASES = 10, SUITES = 300, TRIALS = 1000, LEAST_BUDGET = 20, MOST_BUDGET = 200 };

typedef enum { NORMAL, HEAVY_TAILED, TWO_MODES, NOISE_KINDS } Noise;
static const char *const noise_names[] = {"normal", "heavy-tailed", "two modes"};

typedef struct {
    Noise noise;
    double typical, total; /* the true ratios */
    double spread;         /* of a round's log median ratio, which its total shares */
    double total_spread;   /* what the total has besides */
} World;

/* About unit scale, centred on zero. */
static double draw(gsl_rng *random, Noise noise) {
    if (noise == HEAVY_TAILED)
        return gsl_ran_tdist(random, 2.5);
    if (noise == TWO_MODES)
        return (gsl_rng_uniform(random) < 0.5 ? -1 : 1) + gsl_ran_gaussian_ziggurat(random, 0.25);
    return gsl_ran_gaussian_ziggurat(random, 1);
}

/* One case, until it is decided or a budget of unpredictable length ends. */
static Verdict simulate(gsl_rng *random, World world) {
    g_autoptr(Record) record = record_new();
    Benchmark *after = side_benchmark(record_add_side(record, "after"), "case");
    gulong budget = LEAST_BUDGET + gsl_rng_uniform_int(random, MOST_BUDGET - LEAST_BUDGET + 1);
    do {
        double shared = world.spread * draw(random, world.noise);
        double total = world.total * exp(shared + world.total_spread * draw(random, world.noise));
        add_round(after, 1, 1, world.typical * exp(shared), total);
    } while (after->samples->len < budget && !paired_is_decided(after, CASES, DEFAULT_MARGIN));
    Result result = {0};
    judge_paired(after, CASES, DEFAULT_MARGIN, &result, record->warnings);
    g_free(result.reason);
    return result.verdict;
}

static double share_of(gsl_rng *random, World world, Verdict verdict) {
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        count += simulate(random, world) == verdict;
    return (double)count / TRIALS;
}

static double share_of_suites_flagged(gsl_rng *random, World world) {
    int flagged_suites = 0;
    for (int suite = 0; suite < SUITES; suite++) {
        bool flagged = false;
        for (int i = 0; i < CASES; i++)
            flagged |= is_flag(simulate(random, world));
        flagged_suites += flagged;
    }
    return (double)flagged_suites / SUITES;
}

static double noted(const char *what, Noise noise, double share) {
    printf("  %-44s %-13s %5.1f%%\n", what, noise_names[noise], 100 * share);
    return share;
}

/* The hardest change that may not be flagged is exactly half the margin, and the hardest totals
 * are those that keep the medians' two modes sharp. */
static void a_suite_is_rarely_flagged_falsely(void **state) {
    double edge = 1 + DEFAULT_MARGIN / 2;
    for (Noise noise = 0; noise < NOISE_KINDS; noise++) {
        double unchanged = share_of_suites_flagged(*state, (World){noise, 1, 1, 0.03, 0.003});
        double at_edge = share_of_suites_flagged(*state, (World){noise, edge, edge, 0.03, 0.003});
        assert_true(noted("unchanged suites with a flag", noise, unchanged) <= 0.05);
        assert_true(noted("suites at half the margin with a flag", noise, at_edge) <= 0.05);
    }
}

static void a_change_of_the_margin_is_rarely_same(void **state) {
    double slower = 1 + DEFAULT_MARGIN;
    for (Noise noise = 0; noise < NOISE_KINDS; noise++) {
        double up = share_of(*state, (World){noise, slower, slower, 0.02, 0.02}, VERDICT_SAME);
        double down =
            share_of(*state, (World){noise, 1 / slower, 1 / slower, 0.02, 0.02}, VERDICT_SAME);
        assert_true(noted("changes of the margin called same", noise, (up + down) / 2) <= 0.05);
    }
}

static void a_quiet_machine_gets_verdicts(void **state) {
    for (Noise noise = 0; noise < NOISE_KINDS; noise++) {
        double same = share_of(*state, (World){noise, 1, 1, 0.004, 0.008}, VERDICT_SAME);
        double slower = share_of(*state, (World){noise, 1.02, 1.02, 0.004, 0.008}, VERDICT_SLOWER);
        assert_true(noted("quiet: unchanged cases called same", noise, same) >= 0.95);
        assert_true(noted("quiet: 2% called slower", noise, slower) >= 0.9);
    }
}

static void a_cost_in_rare_calls_is_found(void **state) {
    for (Noise noise = 0; noise < NOISE_KINDS; noise++) {
        World world = {noise, 1, 1.2, 0.01, 0.02};
        assert_true(noted("20% in the totals alone called slower", noise,
                          share_of(*state, world, VERDICT_SLOWER)) >= 0.99);
        assert_true(share_of(*state, world, VERDICT_SAME) == 0);
    }
}

static int seed(void **state) {
    *state = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(*state, 1);
    return 0;
}

static int release(void **state) {
    gsl_rng_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_suite_is_rarely_flagged_falsely, seed, release),
        cmocka_unit_test_setup_teardown(a_change_of_the_margin_is_rarely_same, seed, release),
        cmocka_unit_test_setup_teardown(a_quiet_machine_gets_verdicts, seed, release),
        cmocka_unit_test_setup_teardown(a_cost_in_rare_calls_is_found, seed, release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
