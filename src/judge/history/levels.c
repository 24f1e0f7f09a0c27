#include "judge/history/levels.h"

#include <math.h>

/* Values that agree to the last digit still need a finite weight. */
#define LEAST_ERROR 1e-5

Levels levels_of(Series *series) {
    guint room = series->points->len;
    Levels levels = {.series = series,
                     .points = g_new0(guint, room),
                     .values = g_new0(Estimate, room),
                     .cuts = g_new0(bool, room),
                     .segments = g_new0(Segment, room)};
    guint measured = 0;
    for (guint i = 0; i < room; i++)
        if (point_is_measured(series_point(series, i)))
            levels.values[measured++] = series_point(series, i)->change;
    levels.scatter = series_scatter(levels.values, measured);
    for (guint i = 0; i < room; i++) {
        Estimate value = series_point(series, i)->change;
        value.error = fmax(value.error, levels.scatter);
        if (!isfinite(value.value) || !isfinite(value.error))
            continue;
        value.error = fmax(value.error, LEAST_ERROR);
        value.freedom = fmax(value.freedom, 1);
        levels.points[levels.count] = i;
        levels.values[levels.count++] = value;
    }
    levels_fit(&levels);
    return levels;
}

void levels_clear(Levels *levels) {
    g_free(levels->points);
    g_free(levels->values);
    g_free(levels->cuts);
    g_free(levels->segments);
}

static void fit_stretch(Levels *levels, guint first, guint end) {
    Segment *segments = levels->segments + levels->segment_count;
    size_t count = series_segments(levels->values + first, end - first, segments);
    for (Segment *segment = segments; segment < segments + count; segment++) {
        segment->first += first;
        for (size_t i = segment->first; i < segment->first + segment->count; i++)
            series_point(levels->series, levels->points[i])->level = segment->level.value;
    }
    levels->segment_count += count;
}

void levels_fit(Levels *levels) {
    levels->segment_count = 0;
    for (guint first = 0, end = 1; end <= levels->count; end++) {
        if (end < levels->count && !levels->cuts[end])
            continue;
        fit_stretch(levels, first, end);
        first = end;
    }
}

void levels_drop(Levels *levels, guint index) {
    series_point(levels->series, levels->points[index])->level = NAN;
    levels->count--;
    for (guint i = index; i < levels->count; i++) {
        levels->points[i] = levels->points[i + 1];
        levels->values[i] = levels->values[i + 1];
        levels->cuts[i] = levels->cuts[i + 1];
    }
    levels_fit(levels);
}

Estimate levels_change(const Levels *levels, guint from, guint to) {
    Estimate change = estimate_difference(levels->segments[from].level, levels->segments[to].level);
    /* Neighbouring differences share a value, so three of them are worth two independent ones. */
    if (isfinite(levels->scatter))
        change.freedom = (levels->count - 1) * 2.0 / 3;
    return change;
}
