/* Finds the steps and the creep in a history whose points are measured. */
#include "judge/history/history.h"

#include "judge/history/levels.h"
#include "judge/rule.h"

#include <math.h>

typedef struct {
    Levels *levels;
    const Prober *prober;
    double *direct; /* by gap: its change when paired directly; NAN until it is tried */
} Inquiry;

static void add_step(Levels *levels, guint gap, FindingKind kind, Change change) {
    levels->cuts[gap] = true;
    series_add_finding(levels->series,
                       (Finding){kind, levels->points[gap - 1], levels->points[gap], change});
}

static Estimate across(const Levels *levels, guint gap) {
    return estimate_difference(series_point(levels->series, levels->points[gap - 1])->change,
                               series_point(levels->series, levels->points[gap])->change);
}

static bool stands_out(Estimate change, double least) {
    return fabs(change.value) >= log1p(least) &&
           (estimate_above(change, 0, ALPHA) || estimate_below(change, 0, ALPHA));
}

/* Returns whether it made a new cut. */
static bool try_gap(Inquiry *inquiry, guint gap) {
    Levels *levels = inquiry->levels;
    if (!isnan(inquiry->direct[gap]))
        return false;
    Change change =
        probe_points(inquiry->prober, levels->series, levels->points[gap - 1], levels->points[gap])
            .change;
    if (isnan(change.low))
        change = change_from(across(levels, gap), VERDICT_INCONCLUSIVE);
    inquiry->direct[gap] = change.estimate.value;
    if (is_flag(change.verdict))
        add_step(levels, gap, FINDING_STEP, change);
    else if (stands_out(change.estimate, levels->series->margin))
        add_step(levels, gap, FINDING_UNDECIDED, change);
    return levels->cuts[gap];
}

/* Noise can misplace a boundary, so the gaps beside it are tried until one accounts for it. */
static bool try_boundary(Inquiry *inquiry, guint segment) {
    const Levels *levels = inquiry->levels;
    size_t boundary = levels->segments[segment].first;
    double jump = levels_change(levels, segment - 1, segment).value;
    if (levels->cuts[boundary] || fabs(jump) < log1p(levels->series->margin / 2))
        return false;
    static const int offsets[] = {0, -1, 1, -2, 2, -3, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        long gap = (long)boundary + offsets[i];
        if (gap < 1 || gap >= (long)levels->count || levels->cuts[gap])
            continue;
        if (try_gap(inquiry, (guint)gap))
            return true;
        if (inquiry->direct[gap] / jump > 0.5)
            break;
    }
    return false;
}

static void confirm_steps(Levels *levels, const Prober *prober) {
    double *direct = g_new(double, levels->count);
    Inquiry inquiry = {levels, prober, direct};
    for (guint gap = 1; gap < levels->count; gap++) {
        direct[gap] = NAN;
        if (stands_out(across(levels, gap), levels->series->margin / 2))
            try_gap(&inquiry, gap);
    }
    for (bool cut = true; cut;) {
        levels_fit(levels);
        cut = false;
        for (guint segment = 1; !cut && segment < levels->segment_count; segment++)
            cut = try_boundary(&inquiry, segment);
    }
    g_free(direct);
}

/* One log that stands apart from both its neighbours says more of that run than of the code. */
static void drop_spikes(Levels *levels, double margin, GPtrArray *warnings) {
    for (guint i = 1; i + 1 < levels->segment_count; i++) {
        double in = levels_change(levels, i - 1, i).value;
        double out = levels_change(levels, i, i + 1).value;
        if (levels->segments[i].count > 1 || fabs(in + out) > fmin(fabs(in), fabs(out)))
            continue;
        guint index = levels->segments[i].first;
        if (fabs(in) >= log1p(margin))
            warnings_add(warnings, "outlier", levels->series->name,
                         "%s alone is %+.1f%% off, and is left out of the fit",
                         series_point(levels->series, levels->points[index])->revision->label,
                         100 * expm1(in));
        levels_drop(levels, index);
        i = 0;
    }
}

static bool has_like_neighbour(const Levels *levels, guint segment, double jump) {
    return (segment > 1 && levels_change(levels, segment - 2, segment - 1).value * jump > 0) ||
           (segment + 1 < levels->segment_count &&
            levels_change(levels, segment, segment + 1).value * jump > 0);
}

static void infer_steps(Levels *levels, Rule rule) {
    /* Noise on a slope looks like a step somewhere, so the odds against the slope must be 20 to 1
     * for each place where one could have been. */
    double least_advantage = 2 * log(levels->count / ALPHA);
    for (guint i = 1; i < levels->segment_count; i++) {
        Segment left = levels->segments[i - 1], right = levels->segments[i];
        Estimate jump = levels_change(levels, i - 1, i);
        /* The fit draws any slope as stairs, so one of several must stand out from single logs. */
        Estimate tested = jump;
        if (has_like_neighbour(levels, i, jump.value))
            tested.error =
                hypot(levels->values[right.first - 1].error, levels->values[right.first].error);
        Verdict verdict = rule_verdict(rule, tested);
        if (is_flag(verdict) && (left.count + right.count == 2 ||
                                 step_advantage(levels->values, left, right) > least_advantage))
            add_step(levels, right.first, FINDING_STEP, change_from(jump, verdict));
    }
}

static void set_overall(Series *series, double scatter) {
    Estimate first = {NAN, NAN, 0}, last = first;
    for (guint i = 0; i < series->points->len; i++) {
        Estimate value = series_point(series, i)->change;
        value = (Estimate){value.value, fmax(value.error, scatter),
                           fmax(value.freedom, isnan(scatter) ? 0 : series->points->len / 2.0)};
        if (isfinite(value.value))
            *(isnan(first.value) ? &first : &last) = value;
    }
    if (isfinite(last.value))
        series->overall = change_from(estimate_difference(first, last), VERDICT_INCONCLUSIVE);
}

void judge_history(Timeline *timeline, const Prober *prober) {
    guint cases = timeline->series->len, unjudged = 0;
    guint sharing = MAX(cases * (timeline->line->len - 1), 1);
    Prober shared = prober ? *prober : (Prober){0};
    shared.goal.sharing = sharing;
    for (guint i = 0; i < cases; i++) {
        Series *series = timeline->series->pdata[i];
        g_auto(Levels) levels = levels_of(series);
        if (prober) {
            confirm_steps(&levels, &shared);
        } else {
            drop_spikes(&levels, series->margin, timeline->warnings);
            infer_steps(&levels, (Rule){series->margin, ALPHA / sharing, ALPHA});
        }
        find_creep(&levels, prober ? &shared : NULL, series->margin, cases);
        set_overall(series, levels.scatter);
        unjudged += levels.count < 2 && series_is_compared(series);
    }
    if (unjudged)
        warnings_add(timeline->warnings, WARNING_UNJUDGED, NULL,
                     "%u of %u cases were not judged: with one sample a point, it takes five "
                     "points to tell a step from noise",
                     unjudged, cases);
}
