/* What can be said of a sweep as a whole. A statement must hold for every case that it covers. */
#include "judge/sweep.h"

#include <math.h>

/* More than one case in this many without a verdict could hide quite another pattern. */
enum { UNDECIDED_ONE_IN = 4 };

/* Bounds the cases of the region's verdict along one axis. */
static void bound(const Sweep *sweep, Axis axis, Region *region) {
    const SweepPoint *from = NULL, *to = NULL;
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        least = fmin(least, point->at[axis]);
        most = fmax(most, point->at[axis]);
        if (point->result->verdict != region->verdict)
            continue;
        from = !from || point->at[axis] < from->at[axis] ? point : from;
        to = !to || point->at[axis] > to->at[axis] ? point : to;
    }
    region->from[axis] = from && from->at[axis] > least ? from : NULL;
    region->to[axis] = to && to->at[axis] < most ? to : NULL;
}

static bool is_within(const Region *region, const SweepPoint *point) {
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        if ((region->from[axis] && point->at[axis] < region->from[axis]->at[axis]) ||
            (region->to[axis] && point->at[axis] > region->to[axis]->at[axis]))
            return false;
    return true;
}

static bool is_filled(const Sweep *sweep, Region *region) {
    for (guint i = 0; i < sweep->points->len; i++) {
        const Result *result = sweep_point(sweep, i)->result;
        if (!is_within(region, sweep_point(sweep, i)))
            continue;
        if (result->verdict != region->verdict)
            return false;
        region->least = fmin(region->least, result->ratio);
        region->most = fmax(region->most, result->ratio);
    }
    return true;
}

/* Tries the simplest bounds first. */
static bool find_region(const Sweep *sweep, Verdict verdict, Region *region) {
    static const bool shapes[][AXIS_COUNT] = {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < (sweep->parameters[AXIS_Y] ? G_N_ELEMENTS(shapes) : 1); i++) {
        *region = (Region){.verdict = verdict, .least = NAN, .most = NAN};
        for (Axis axis = 0; axis < AXIS_COUNT; axis++)
            if (shapes[i][axis])
                bound(sweep, axis, region);
        if (is_filled(sweep, region))
            return true;
    }
    return false;
}

bool find_pattern(const Sweep *sweep, Pattern *pattern) {
    *pattern = (Pattern){0};
    guint undecided = 0;
    for (guint i = 0; i < sweep->points->len; i++) {
        Verdict verdict = sweep_point(sweep, i)->result->verdict;
        pattern->rest[verdict]++;
        undecided += !is_flag(verdict) && verdict != VERDICT_SAME;
    }
    for (Verdict flag = VERDICT_SLOWER; flag <= VERDICT_FASTER; flag++) {
        if (!pattern->rest[flag])
            continue;
        if (find_region(sweep, flag, &pattern->regions[pattern->region_count])) {
            pattern->region_count++;
            pattern->rest[flag] = 0;
        }
    }
    /* A gain is no summary of a sweep that has scattered losses. */
    if (pattern->rest[VERDICT_SLOWER] || (pattern->rest[VERDICT_FASTER] && !pattern->region_count))
        return false;
    return undecided * UNDECIDED_ONE_IN <= sweep->points->len;
}
