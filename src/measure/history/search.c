#include "measure/history/search.h"

#include "judge/history/history.h"
#include "measure/history/commits.h"
#include "source/git.h"
#include "system/terminal.h"

/* Pairing a commit with itself builds it only if the cache lacks that pair. */
static bool builds(Pairs *pairs, Revision *revision) {
    Prober prober = pairs_prober(pairs);
    prober.pair(pairs, pairs_names(pairs)->pdata[0], revision, revision,
                goal_of_rounds(MIN(PROBE_FIRST_ROUNDS, prober.goal.most)));
    return !revision->fault;
}

static Revision *remembered_anchor(Timeline *timeline, const char *root, const char *path) {
    g_autofree char *id = NULL;
    if (!g_file_get_contents(path, &id, NULL, NULL))
        return NULL;
    Revision *anchor =
        git_is_object_id(g_strstrip(id)) ? commit_named(timeline, root, id, NULL) : NULL;
    if (!anchor)
        notice("%s names no commit that git has here, so the anchor is chosen anew", path);
    return anchor;
}

/* If neither end builds, the cause is more likely a flag or the machine than the commits. */
static Revision *first_that_builds(const Timeline *timeline, Pairs *pairs, GError **error) {
    const GPtrArray *line = timeline->line;
    Revision *last = line->pdata[line->len - 1];
    if (!builds(pairs, line->pdata[0]) && !builds(pairs, last)) {
        fail(error, "neither end of the range builds; %s", last->fault);
        return NULL;
    }
    guint first = 0;
    while (!builds(pairs, line->pdata[first]))
        first++;
    return line->pdata[first];
}

/* The anchor is remembered, so that a range which moves with HEAD keeps its points. */
static bool choose_anchor(Timeline *timeline, Pairs *pairs, const char *root, const char *cache,
                          const char *wanted, GError **error) {
    g_autofree char *path = g_build_filename(cache, "anchor", NULL);
    Revision *remembered = remembered_anchor(timeline, root, path);
    Revision *anchor = wanted ? commit_named(timeline, root, wanted, error) : remembered;
    if (wanted && (!anchor || !builds(pairs, anchor)))
        return anchor && fail(error, "the anchor does not build; %s", anchor->fault);
    if (!anchor || !builds(pairs, anchor))
        anchor = first_that_builds(timeline, pairs, error);
    timeline->anchor = anchor;
    if (!anchor || !pairs_check(pairs, error))
        return false;
    g_autofree char *text = g_strconcat(anchor->id, "\n", NULL);
    g_mkdir_with_parents(cache, 0777);
    return anchor == remembered || is_interrupted() || g_file_set_contents(path, text, -1, error);
}

bool search_history(Timeline *timeline, Pairs *pairs, const char *root, const char *cache,
                    const char *wanted, GError **error) {
    if (!choose_anchor(timeline, pairs, root, cache, wanted, error))
        return false;
    Prober prober = pairs_prober(pairs);
    survey_line(timeline, pairs_names(pairs), &prober);
    judge_history(timeline, &prober);
    return pairs_check(pairs, error);
}

static Series *search(Timeline *timeline, const char *name, const GPtrArray *line,
                      const Prober *prober) {
    Series *series = timeline_add_series(timeline, name, line->pdata[0], line);
    bisect_series(series, prober, timeline->warnings);
    return series;
}

/* Searches each merged branch from where it forked. Returns whether one is slower by itself. */
static bool search_branches(Timeline *timeline, const char *root, const char *name, Revision *merge,
                            const Prober *prober) {
    g_auto(GStrv) parents = g_strdupv(merge->parents);
    Revision *trunk = commit_named(timeline, root, parents[0], NULL);
    bool found = false;
    for (char **parent = parents + 1; trunk && *parent; parent++) {
        Revision *tip = commit_named(timeline, root, *parent, NULL);
        g_autoptr(GPtrArray) line = tip ? commits_between(timeline, root, trunk, tip, NULL) : NULL;
        if (!line || line->len < 2)
            continue;
        Series *branch = search(timeline, name, line, prober);
        branch->merge = merge;
        found |= branch->findings->len > 0;
    }
    return found;
}

/* The list of series grows as it is walked, which reaches the merges within a branch. */
static void look_inside_merges(Timeline *timeline, const char *root, const Prober *prober) {
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        for (guint k = 0; k < series->findings->len && !is_interrupted(); k++) {
            Finding *finding = series_finding(series, k);
            Revision *merge = series_point(series, finding->to)->revision;
            if (finding->kind != FINDING_STEP || !is_merge(merge))
                continue;
            if (search_branches(timeline, root, series->name, merge, prober))
                finding->kind = FINDING_MERGE;
            else
                warnings_add(timeline->warnings, "merge", series->name,
                             "%s is a merge, and no branch of it is shown to be slower by itself",
                             merge->label);
        }
    }
}

bool search_bisection(Timeline *timeline, Pairs *pairs, const char *root, GError **error) {
    Prober prober = pairs_prober(pairs);
    const GPtrArray *names = pairs_names(pairs);
    for (guint i = 0; i < names->len; i++)
        search(timeline, names->pdata[i], timeline->line, &prober);
    look_inside_merges(timeline, root, &prober);
    return pairs_check(pairs, error);
}
