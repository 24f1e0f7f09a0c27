#include "judge/history/timeline.h"

#include "judge/rule.h"

#include <math.h>

static const Estimate unknown = {NAN, NAN, 0};

static void revision_free(void *data) {
    Revision *revision = data;
    g_free(revision->id);
    g_free(revision->label);
    g_free(revision->date);
    g_free(revision->subject);
    g_strfreev(revision->parents);
    g_free(revision->content);
    g_free(revision->fault);
    g_free(revision);
}

static void point_clear(void *point) {
    g_free(((Point *)point)->reason);
}

static void series_free(void *data) {
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->points);
    g_array_unref(series->findings);
    g_free(series);
}

Timeline *timeline_new(TimelineKind kind, const char *name, double margin) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){
        .kind = kind,
        .name = g_strdup(name),
        .margin = margin,
        .revisions = g_ptr_array_new_with_free_func(revision_free),
        .line = g_ptr_array_new(),
        .series = g_ptr_array_new_with_free_func(series_free),
        .warnings = warnings_new(),
        .setup = record_new(),
        .comparable = true,
    };
    record_add_side(timeline->setup, "setup");
    return timeline;
}

void timeline_free(Timeline *timeline) {
    if (!timeline)
        return;
    g_free(timeline->name);
    g_ptr_array_unref(timeline->series);
    g_ptr_array_unref(timeline->line);
    g_ptr_array_unref(timeline->revisions);
    g_ptr_array_unref(timeline->warnings);
    record_free(timeline->setup);
    g_free(timeline);
}

Revision *timeline_add_revision(Timeline *timeline, const char *id, const char *label) {
    Revision *revision = g_new(Revision, 1);
    *revision = (Revision){.id = g_strdup(id), .label = g_strdup(label)};
    g_ptr_array_add(timeline->revisions, revision);
    return revision;
}

Series *timeline_add_series(Timeline *timeline, const char *name, Revision *anchor,
                            const GPtrArray *line) {
    Series *series = g_new(Series, 1);
    *series = (Series){
        .name = g_strdup(name),
        .margin = margin_for(side_find(stored_side(timeline->setup), name), timeline->margin),
        .anchor = anchor,
        .points = g_array_new(FALSE, FALSE, sizeof(Point)),
        .findings = g_array_new(FALSE, FALSE, sizeof(Finding)),
        .overall = change_from(unknown, VERDICT_SKIPPED),
    };
    g_array_set_clear_func(series->points, point_clear);
    for (guint i = 0; i < line->len; i++) {
        Point point = {.revision = line->pdata[i], .change = unknown, .ns = NAN, .level = NAN};
        g_array_append_val(series->points, point);
    }
    g_ptr_array_add(timeline->series, series);
    return series;
}

bool series_is_compared(const Series *series) {
    return isfinite(series->overall.ratio);
}

bool point_is_measured(const Point *point) {
    return isfinite(point->change.value);
}

void point_end(Point *point, const Benchmark *benchmark) {
    point->outcome = benchmark->outcome;
    g_free(point->reason);
    point->reason = g_strdup(benchmark->reason ? benchmark->reason : "no reason given");
}

void series_add_finding(Series *series, Finding finding) {
    if (finding.kind == FINDING_STEP && finding.to - finding.from > 1)
        finding.kind = FINDING_RANGE;
    guint at = series->findings->len;
    while (at > 0 && series_finding(series, at - 1)->from > finding.from)
        at--;
    g_array_insert_val(series->findings, at, finding);
}

Change change_from(Estimate estimate, Verdict verdict) {
    Interval plain = estimate_interval(estimate, ALPHA);
    return (Change){verdict, estimate, exp(estimate.value), exp(plain.low), exp(plain.high), 0};
}

Estimate estimate_sum(Estimate first, Estimate second) {
    first.value = -first.value;
    return estimate_difference(first, second);
}

const char *finding_name(FindingKind kind) {
    return (const char *[]){"step", "range", "creep", "merge", "undecided"}[kind];
}

/* Commits on the way are only skipped, but nothing can be said without these. */
static bool is_essential(const Timeline *timeline, const Revision *revision) {
    const GPtrArray *line = timeline->line;
    return revision == line->pdata[line->len - 1] ||
           (timeline->kind == TIMELINE_BISECTION && revision == line->pdata[0]);
}

void gate_timeline(Gate *gate, const void *subject) {
    const Timeline *timeline = subject;
    gate->nothing = "nothing to compare: no case has times at two points";
    gate->incomparable = !timeline->comparable;
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        if (series_is_compared(series))
            gate->nothing = NULL;
        for (guint k = 0; k < series->points->len && !series->merge; k++) {
            const Point *point = series_point(series, k);
            if (!is_essential(timeline, point->revision))
                continue;
            if (!gate->fault && timeline->kind != TIMELINE_LOGS)
                gate->fault = point->revision->fault;
            gate->failed |= point->outcome == OUTCOME_FAILED;
        }
        for (guint k = 0; k < series->findings->len; k++)
            gate->slower |= series_finding(series, k)->change.verdict == VERDICT_SLOWER;
    }
}
