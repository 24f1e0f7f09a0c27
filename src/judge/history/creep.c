/* Finds slow change that no step explains. */
#include "judge/history/levels.h"

#include "judge/rule.h"

#include <math.h>

typedef struct {
    guint first, last; /* segments */
    double size;
} Slope;

static bool follows_cut(const Levels *levels, guint segment) {
    return levels->cuts[levels->segments[segment].first];
}

static Slope steepest(const Levels *levels, double sign) {
    Slope best = {0}, run = {0};
    for (guint i = 1; i < levels->segment_count; i++) {
        run.size += follows_cut(levels, i) ? 0 : sign * levels_change(levels, i - 1, i).value;
        run.last = i;
        if (run.size <= 0)
            run = (Slope){i, i, 0};
        else if (run.size > best.size)
            best = run;
    }
    return best;
}

/* How far the slope may reach into the segments at its ends. One that is far longer than those
 * between them is a plateau, and no part of the creep. */
static size_t reach_of(const Levels *levels, Slope slope) {
    guint inner = slope.last - slope.first - 1;
    size_t span = levels->segments[slope.last].first - levels->segments[slope.first + 1].first;
    return inner ? 2 * span / inner : levels->count;
}

static guint first_value(const Levels *levels, guint segment, size_t reach) {
    const Segment *own = &levels->segments[segment];
    return own->first + own->count - MIN(own->count, reach);
}

static guint last_value(const Levels *levels, guint segment, size_t reach) {
    const Segment *own = &levels->segments[segment];
    return own->first + MIN(own->count, reach) - 1;
}

/* Each stretch between cuts is measured by itself, so that no step enters the sum. */
static Estimate sum_stretches(const Levels *levels, const Prober *prober, Slope slope,
                              guint *rounds) {
    Estimate sum = {0, 0, 1};
    size_t reach = reach_of(levels, slope);
    for (guint first = slope.first, last = first; last <= slope.last; last++) {
        if (last < slope.last && !follows_cut(levels, last + 1))
            continue;
        if (last > first && prober) {
            Probe probe = probe_points(prober, levels->series,
                                       levels->points[first_value(levels, first, reach)],
                                       levels->points[last_value(levels, last, reach)]);
            sum = estimate_sum(sum, probe.change.estimate);
            *rounds += probe.change.rounds;
        } else if (last > first) {
            sum = estimate_sum(sum, levels_change(levels, first, last));
        }
        first = last + 1;
    }
    return sum;
}

static void test_slope(const Levels *levels, const Prober *prober, Rule rule, Verdict direction) {
    Slope slope = steepest(levels, direction == VERDICT_SLOWER ? 1 : -1);
    if (slope.size < log1p(rule.margin / 2))
        return;
    guint rounds = 0;
    Estimate sum = sum_stretches(levels, prober, slope, &rounds);
    if (rule_verdict(rule, sum) != direction || fabs(sum.value) < log1p(rule.margin))
        return;
    size_t reach = reach_of(levels, slope);
    Finding creep = {FINDING_CREEP, levels->points[first_value(levels, slope.first, reach)],
                     levels->points[last_value(levels, slope.last, reach)],
                     change_from(sum, direction)};
    creep.change.rounds = rounds;
    series_add_finding(levels->series, creep);
}

void find_creep(const Levels *levels, const Prober *prober, double margin, guint cases) {
    /* Without fresh rounds, the same values both choose the slope and test it. */
    double choices = prober ? 2 : MAX(levels->count, 2);
    Rule rule = {margin, ALPHA / (MAX(cases, 1) * choices), ALPHA};
    test_slope(levels, prober, rule, VERDICT_SLOWER);
    test_slope(levels, prober, rule, VERDICT_FASTER);
}
