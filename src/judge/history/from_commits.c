/* Takes a history's points: each case at each revision, paired with an anchor. */
#include "judge/history/history.h"

typedef struct {
    Timeline *timeline;
    const Prober *prober;
    guint rounds;
} Survey;

static Match pair(const Survey *survey, const Series *series, Revision *before, Revision *after) {
    return survey->prober->pair(survey->prober->context, series->name, before, after,
                                goal_of_rounds(survey->rounds));
}

/* Later questions may have added rounds to a pair. Leaving those out makes a second run ask the
 * questions that the first did. */
static void take_point(const Survey *survey, Point *point, Match match, double margin) {
    if (match_ended(match)) {
        point_end(point, match_ending(match));
        return;
    }
    Benchmark first = *match.after;
    g_autoptr(GArray) samples = first.samples = g_array_copy(first.samples);
    g_array_set_size(samples, MIN(samples->len, survey->rounds));
    point->change = rounds_estimate(&first, margin);
    point->ns = summarize(&first).median_ns;
    point->samples = samples->len;
}

static bool has_rounds(Match match) {
    return !match_ended(match) && match.after->samples->len > 0;
}

/* Returns the series in which the case goes on. */
static Series *survey_point(const Survey *survey, Series *series, guint index) {
    Timeline *timeline = survey->timeline;
    Revision *revision = timeline->line->pdata[index];
    Match match = pair(survey, series, series->anchor ? series->anchor : revision, revision);
    if (!series->anchor && has_rounds(match)) {
        series->anchor = revision;
        warnings_add(timeline->warnings, "anchor", series->name,
                     "it is paired with %s, the first commit that runs it", revision->label);
    } else if (match_ended(match) && match_ending(match)->outcome == OUTCOME_SKIPPED) {
        Match alone = pair(survey, series, revision, revision);
        if (has_rounds(alone)) {
            warnings_add(timeline->warnings, "anchor", series->name,
                         "a new series starts at %s, and any change there is unmeasured: %s",
                         revision->label, match_ending(match)->reason);
            series = timeline_add_series(timeline, series->name, revision, timeline->line);
        }
        match = alone;
    }
    take_point(survey, series_point(series, index), match, series->margin);
    return series;
}

void survey_line(Timeline *timeline, const GPtrArray *names, const Prober *prober) {
    Survey survey = {timeline, prober, MIN(PROBE_FIRST_ROUNDS, prober->goal.most)};
    g_autoptr(GPtrArray) current = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        Series *series = timeline_add_series(timeline, names->pdata[i], NULL, timeline->line);
        if (!match_ended(pair(&survey, series, timeline->anchor, timeline->anchor)))
            series->anchor = timeline->anchor;
        g_ptr_array_add(current, series);
    }
    /* All the cases of one revision come together, so that it is built once. */
    for (guint index = 0; index < timeline->line->len; index++)
        for (guint i = 0; i < current->len; i++)
            current->pdata[i] = survey_point(&survey, current->pdata[i], index);
}
