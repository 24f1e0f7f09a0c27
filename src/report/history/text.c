#include "report/history/history.h"
#include "report/write/phrases.h"

#include <math.h>

enum { NAME_COLUMNS = 52, TREND_COLUMNS = 32, CANDIDATES_LISTED = 8 };

static const char *noun_of(const Timeline *timeline) {
    return timeline->kind == TIMELINE_LOGS ? "log" : "commit";
}

static const Revision *revision_at(const Series *series, guint index) {
    return series_point(series, index)->revision;
}

char *timeline_headline(const Timeline *timeline) {
    static const char *const nouns[][2] = {
        [FINDING_STEP] = {"step", "steps"},
        [FINDING_RANGE] = {"step within a range", "steps within ranges"},
        [FINDING_CREEP] = {"stretch of creep", "stretches of creep"},
        [FINDING_UNDECIDED] = {"undecided step", "undecided steps"},
    };
    guint counts[G_N_ELEMENTS(nouns)] = {0}, undecided = 0;
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        undecided += series->overall.verdict == VERDICT_INCONCLUSIVE;
        for (guint k = 0; k < series->findings->len; k++)
            counts[series_finding(series, k)->kind]++;
    }
    GString *text = g_string_new(NULL);
    for (size_t kind = 0; kind < G_N_ELEMENTS(nouns); kind++)
        if (counts[kind] && nouns[kind][0])
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", counts[kind],
                                   nouns[kind][counts[kind] > 1]);
    if (!text->len)
        g_string_assign(text, timeline->kind != TIMELINE_BISECTION ? "No step or creep was found"
                              : undecided ? "No case is shown to be slower; some are inconclusive"
                                          : "No case is shown to be slower");
    if (warnings_have(timeline->warnings, WARNING_UNJUDGED))
        g_string_append(text, " in the cases that could be judged");
    return g_string_free(text, FALSE);
}

static void add_opening(Document *document, const Timeline *timeline) {
    const GPtrArray *line = timeline->line;
    const Revision *first = line->pdata[0], *last = line->pdata[line->len - 1];
    g_autofree char *span =
        g_strdup_printf("%s from %s to %s", format_count(line->len, noun_of(timeline)).text,
                        first->label, last->label);
    const Side *side = record_side(timeline->setup, 0);
    document_item(document, timeline_command(timeline), timeline->name, span);
    if (timeline->anchor)
        document_item(document, "anchor", timeline->anchor->label, timeline->anchor->subject);
    list_setup(document, side, side);
}

/* A bar for each point, or for the mean of several. The scale spans at least twice the margin, so
 * that noise looks flat. */
static char *draw_trend(const Series *series, double margin) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    guint count = series->points->len, columns = MIN(count, TREND_COLUMNS);
    double sums[TREND_COLUMNS] = {0}, points[TREND_COLUMNS] = {0};
    double low = INFINITY, high = -INFINITY;
    for (guint i = 0; i < count; i++) {
        if (!point_is_measured(series_point(series, i)))
            continue;
        sums[i * columns / count] += series_point(series, i)->change.value;
        points[i * columns / count]++;
    }
    for (guint i = 0; i < columns; i++) {
        low = fmin(low, sums[i] / points[i]);
        high = fmax(high, sums[i] / points[i]);
    }
    double span = fmax(high - low, 2 * log1p(margin));
    GString *trend = g_string_new(NULL);
    for (guint i = 0; i < columns && high >= low; i++)
        g_string_append(trend,
                        points[i] ? bars[lround((sums[i] / points[i] - low) / span * 7)] : "·");
    return g_string_free(trend, FALSE);
}

static double latest_ns(const Series *series) {
    for (guint i = series->points->len; i-- > 0;)
        if (point_is_measured(series_point(series, i)))
            return series_point(series, i)->ns;
    return NAN;
}

static void add_cases(Document *document, const Timeline *timeline) {
    static const Column columns[] = {
        {"case", COLUMN_NAME},           {"branch", COLUMN_NAME},
        {"last time", COLUMN_NUMBER},    {"first to last", COLUMN_NUMBER},
        {"95% interval", COLUMN_NUMBER}, {"verdict", COLUMN_WORDS},
        {"trend", COLUMN_WORDS},
    };
    g_auto(ShortNames) shown =
        shorten_items(timeline->series, offsetof(Series, name), NAME_COLUMNS, NAME_COLUMNS);
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    bool bisection = timeline->kind == TIMELINE_BISECTION;
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        Change overall = series->overall;
        g_autofree char *trend = bisection ? NULL : draw_trend(series, series->margin);
        TABLE_ADD(table, shown.names->pdata[i], series->merge ? series->merge->label : NULL,
                  format_time(latest_ns(series)).text, format_change(overall.ratio).text,
                  format_interval(overall.low, overall.high).text,
                  bisection ? verdict_name(overall.verdict) : NULL, trend);
    }
    document_table(document, table);
    if (shown.legend)
        document_item(document, "names", shown.legend, NULL);
}

static void describe(GString *text, const Revision *revision) {
    g_string_append(text, revision->label);
    if (revision->date)
        g_string_append_printf(text, " (%s)", revision->date);
    if (revision->subject)
        g_string_append_printf(text, " \"%s\"", revision->subject);
}

static void locate(GString *text, const Timeline *timeline, const Series *series,
                   const Finding *finding) {
    const Revision *from = revision_at(series, finding->from),
                   *to = revision_at(series, finding->to);
    guint count = finding->to - finding->from;
    if (finding->kind == FINDING_CREEP) {
        g_string_append_printf(text, " spread over the %s after %s, up to %s",
                               format_count(count, noun_of(timeline)).text, from->label, to->label);
    } else if (count == 1) {
        g_string_append(text, " at ");
        describe(text, to);
    } else {
        g_string_append_printf(text, " at one of %s:", format_count(count, noun_of(timeline)).text);
        for (guint i = 1; i <= count; i++)
            if (i < CANDIDATES_LISTED || i == count)
                g_string_append_printf(text, " %s%s", i > CANDIDATES_LISTED ? "… " : "",
                                       revision_at(series, finding->from + i)->label);
    }
    if (finding->kind != FINDING_CREEP)
        g_string_append_printf(text, ", against %s", from->label);
    if (finding->change.rounds)
        g_string_append_printf(text, " in %s", format_count(finding->change.rounds, "round").text);
    if (timeline->kind == TIMELINE_HISTORY && count == 1 && is_merge(to))
        g_string_append(text, "; `abba bisect` looks inside a merge");
}

static void list_findings(Document *document, const Timeline *timeline) {
    document_break(document);
    /* A merge comes after the commit in it that is to blame. */
    for (guint i = 0, count = timeline->series->len; i < 2 * count; i++) {
        const Series *series = timeline->series->pdata[i < count ? i : i - count];
        for (guint k = 0; k < series->findings->len; k++) {
            const Finding *finding = series_finding(series, k);
            if ((finding->kind == FINDING_MERGE) != (i >= count))
                continue;
            Change change = finding->change;
            g_autoptr(GString) text =
                g_string_new(format_estimate(change.ratio, change.low, change.high).text);
            locate(text, timeline, series, finding);
            document_item(document, finding_name(finding->kind), series->name, text->str);
        }
    }
}

/* Of a failed build, the first line that names an error, or else the last. */
static char *gist_of(const char *fault) {
    g_autoptr(GRegex) regex =
        g_regex_new("^.*(?:error:|undefined).*$|^.*\\z", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, fault, 0, &match) ? g_match_info_fetch(match, 0) : g_strdup(fault);
}

/* Neighbours that ended in the same way share a line. */
static void list_endings(Document *document, const Timeline *timeline, const Series *series) {
    for (guint first = 0, end = 1; first < series->points->len; first = end++) {
        const Point *point = series_point(series, first);
        if (point->outcome == OUTCOME_TIMED || point->revision->fault)
            continue;
        while (end < series->points->len && series_point(series, end)->outcome == point->outcome &&
               !revision_at(series, end)->fault)
            end++;
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "at %s", point->revision->label);
        if (end - first > 1)
            g_string_append_printf(text, " and the next %s, up to %s",
                                   format_count(end - first - 1, noun_of(timeline)).text,
                                   revision_at(series, end - 1)->label);
        g_string_append_printf(text, ": %s", point->reason);
        document_item(document, phrase_outcome(point->outcome), series->name, text->str);
    }
}

static void list_skipped(Document *document, const Timeline *timeline) {
    document_break(document);
    for (guint i = 0; i < timeline->revisions->len; i++) {
        const Revision *revision = timeline->revisions->pdata[i];
        g_autofree char *gist = revision->fault ? gist_of(revision->fault) : NULL;
        if (gist)
            document_item(document,
                          timeline->kind == TIMELINE_LOGS ? "cannot be read" : "does not build",
                          revision->label, gist);
    }
    for (guint i = 0; i < timeline->series->len; i++)
        list_endings(document, timeline, timeline->series->pdata[i]);
}

static void add_method(Document *document, const Timeline *timeline) {
    document_break(document);
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        if (series->margin != timeline->margin && !series->merge)
            document_item(document, "margin", series->name,
                          format_text("%g%%", 100 * series->margin).text);
    }
    if (timeline->kind == TIMELINE_LOGS)
        document_paragraph(document,
                           "Unpaired logs, in the order of their %s, with a margin of %g%%. A "
                           "change of the machine's own speed looks the same as one of the code.",
                           timeline->by_date ? "dates" : "names", 100 * timeline->margin);
    else
        document_paragraph(document,
                           "Paired rounds, with a margin of %g%%; each finding is a direct pairing "
                           "of its two ends. Measured %s of commits, and reused %u.",
                           100 * timeline->margin,
                           format_count(timeline->pairs_measured, "pair").text,
                           timeline->pairs_reused);
}

void timeline_document(Document *document, const void *subject) {
    const Timeline *timeline = subject;
    g_autofree char *headline = timeline_headline(timeline);
    bool bisection = timeline->kind == TIMELINE_BISECTION;
    /* The commit is all that a bisection is for. */
    if (bisection)
        list_findings(document, timeline);
    document_break(document);
    add_opening(document, timeline);
    add_cases(document, timeline);
    document_paragraph(document, "%s%s.", headline,
                       timeline->interrupted   ? " before the run was interrupted"
                       : !timeline->comparable ? ", but the logs are NOT COMPARABLE"
                                               : "");
    if (!bisection)
        list_findings(document, timeline);
    list_skipped(document, timeline);
    document_break(document);
    list_warnings(document, timeline->warnings);
    add_method(document, timeline);
}
