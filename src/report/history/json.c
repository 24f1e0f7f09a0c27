#include "report/history/history.h"
#include "report/write/phrases.h"

static void put_id(json_object *object, const char *key, const Revision *revision) {
    json_put_string(object, key, revision ? revision->id : NULL);
}

static void put_change(json_object *object, Change change) {
    json_put_number(object, "ratio", change.ratio);
    json_put_number(object, "low", change.low);
    json_put_number(object, "high", change.high);
}

static void put_finding(json_object *object, const Series *series, const Finding *finding) {
    json_put_string(object, "kind", finding_name(finding->kind));
    json_put_string(object, "verdict", verdict_name(finding->change.verdict));
    put_id(object, "from", series_point(series, finding->from)->revision);
    put_id(object, "to", series_point(series, finding->to)->revision);
    json_put_number(object, "span", finding->to - finding->from);
    put_change(object, finding->change);
    json_put_number(object, "rounds", finding->change.rounds);
}

static void put_point(json_object *object, const Point *point) {
    bool untried = point->outcome == OUTCOME_TIMED && !point_is_measured(point);
    put_id(object, "revision", point->revision);
    json_put_string(object, "outcome", untried ? NULL : phrase_outcome(point->outcome));
    json_put_string(object, "reason", point->reason);
    put_change(object, change_from(point->change, VERDICT_INCONCLUSIVE));
    json_put_number(object, "median_ns", point->ns);
    json_put_number(object, "samples", point->samples);
}

static void put_series(json_object *object, const Series *series, bool bisection) {
    json_put_string(object, "name", series->name);
    json_put_number(object, "margin", series->margin);
    put_id(object, "anchor", series->anchor);
    put_id(object, "merge", series->merge);
    json_put_string(object, "verdict", bisection ? verdict_name(series->overall.verdict) : NULL);
    put_change(object, series->overall);
    json_object *findings = json_put_array(object, "findings");
    for (guint i = 0; i < series->findings->len; i++)
        put_finding(json_append_object(findings), series, series_finding(series, i));
    json_object *points = json_put_array(object, "points");
    for (guint i = 0; i < series->points->len; i++)
        put_point(json_append_object(points), series_point(series, i));
}

void timeline_json(json_object *root, const void *subject) {
    const Timeline *timeline = subject;
    json_put_string(root, "name", timeline->name);
    json_put_string(root, "method", timeline->kind == TIMELINE_LOGS ? "unpaired" : "paired");
    json_put_number(root, "margin", timeline->margin);
    put_id(root, "anchor", timeline->anchor);
    json_put_number(root, "pairs_measured", timeline->pairs_measured);
    json_put_number(root, "pairs_reused", timeline->pairs_reused);
    json_put_warnings(root, timeline->warnings);
    json_put_config(root, "config", record_side(timeline->setup, 0));
    json_object *revisions = json_put_array(root, "revisions");
    for (guint i = 0; i < timeline->revisions->len; i++) {
        const Revision *revision = timeline->revisions->pdata[i];
        json_object *object = json_append_object(revisions);
        put_id(object, "id", revision);
        json_put_string(object, "date", revision->date);
        json_put_string(object, "subject", revision->subject);
        json_put_string(object, "fault", revision->fault);
    }
    json_object *results = json_put_array(root, "results");
    for (guint i = 0; i < timeline->series->len; i++)
        put_series(json_append_object(results), timeline->series->pdata[i],
                   timeline->kind == TIMELINE_BISECTION);
}
