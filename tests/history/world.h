/* A line of commits whose true speeds are known, with seeded noise in place of a machine. */
#ifndef TESTS_HISTORY_WORLD_H
#define TESTS_HISTORY_WORLD_H

#include "judge/history/probe.h"
#include "support/records.h"
#include "support/test.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { COMMITS = 64, TRIALS = 100 };

typedef struct {
    Timeline *timeline;
    double time[COMMITS];      /* the log of each commit's */
    Outcome outcome[COMMITS];  /* of a side that runs it */
    bool new_buffers[COMMITS]; /* it pairs only with others that have them */
    double noise;              /* the scale of a round's log ratio, which has heavy tails */
    guint rounds, most_rounds; /* so far; and after how many the run is interrupted */
    gsl_rng *random;
    Record *pairs[COMMITS][COMMITS];
} World;

static inline World *world_new(guint seed, double noise) {
    World *world = g_new0(World, 1);
    world->timeline = timeline_new(TIMELINE_HISTORY, "suite", DEFAULT_MARGIN);
    world->noise = noise;
    world->most_rounds = G_MAXUINT;
    world->random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(world->random, seed + 1);
    for (int i = 0; i < COMMITS; i++) {
        g_autofree char *id = g_strdup_printf("%d", i);
        g_ptr_array_add(world->timeline->line, timeline_add_revision(world->timeline, id, id));
    }
    return world;
}

static inline void world_free(World *world) {
    for (int i = 0; i < COMMITS * COMMITS; i++)
        record_free(world->pairs[i / COMMITS][i % COMMITS]);
    timeline_free(world->timeline);
    gsl_rng_free(world->random);
    g_free(world);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static inline void plant(World *world, guint commit, double ratio) {
    for (guint i = commit; i < COMMITS; i++)
        world->time[i] += log(ratio);
}

static inline double draw_noise(World *world) {
    return world->noise * gsl_ran_tdist(world->random, 3);
}

static inline Match world_pair(void *context, const char *name, Revision *before, Revision *after,
                               Goal goal) {
    World *world = context;
    const long commits[] = {strtol(before->id, NULL, 10), strtol(after->id, NULL, 10)};
    Record **record = &world->pairs[commits[BEFORE]][commits[AFTER]];
    *record = *record ? *record : two_sides(true);
    Benchmark *sides[2];
    for (guint side = 0; side < 2; side++) {
        sides[side] = side_benchmark(record_side(*record, side), name);
        if (world->outcome[commits[side]] != OUTCOME_TIMED)
            benchmark_end(sides[side], world->outcome[commits[side]], "planted");
    }
    if (world->new_buffers[commits[BEFORE]] != world->new_buffers[commits[AFTER]])
        benchmark_end(sides[BEFORE], OUTCOME_SKIPPED, "other buffers");
    Match match = {sides[BEFORE], sides[AFTER]};
    double change = world->time[commits[AFTER]] - world->time[commits[BEFORE]];
    while (!match_ended(match) && !goal_is_met(goal, match.before, match.after) &&
           world->rounds < world->most_rounds) {
        double ratio = exp(change + draw_noise(world));
        benchmark_add(sides[BEFORE], 1000, 1000);
        add_round(sides[AFTER], 1000 * ratio, 1000, ratio, ratio * exp(draw_noise(world)));
        world->rounds++;
    }
    return match;
}

static inline Prober world_prober(World *world) {
    return (Prober){
        world_pair, world, {DEFAULT_MARGIN, 1, PROBE_FIRST_ROUNDS, PROBE_MOST_ROUNDS, 0}};
}

/* The findings in short, as "step+ 20, range- 30..32". It lasts until exit. */
static inline const char *findings_of(const Series *series) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < series->findings->len; i++) {
        const Finding *finding = series_finding(series, i);
        g_string_append_printf(text, "%s%s%c %u", i ? ", " : "", finding_name(finding->kind),
                               finding->change.ratio > 1 ? '+' : '-', finding->from + 1);
        if (finding->to > finding->from + 1)
            g_string_append_printf(text, "..%u", finding->to);
    }
    return g_intern_string(text->str);
}

static inline bool found(const Series *series, const char *pattern) {
    return g_pattern_match_simple(pattern, findings_of(series));
}

static inline bool covers(Change change, double ratio) {
    return change.low <= ratio && ratio <= change.high;
}

#endif
