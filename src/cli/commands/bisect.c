/* abba bisect: find the commit that made a case slower. */
#include "judge/history/bisect.h"
#include "cli/history_line.h"
#include "measure/history/commits.h"
#include "source/project.h"
#include "system/terminal.h"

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

int command_bisect(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    gboolean fresh = FALSE;
    const GOptionEntry entries[] = {SEARCH_ENTRIES(live, fresh), {0}};
    const Usage usage = {
        "SUITE GOOD BAD",
        3,
        3,
        "For each case that is slower at BAD than at GOOD, find the commit by paired runs, and\n"
        "confirm it against its parent. Commits that do not build or are wrong are skipped.\n"
        "--rounds and --budget limit each pairing of two commits on one case.",
        "abba bisect quick v1.0 HEAD --filter 'softmax*' --out plots/out",
        FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN,
        entries,
        NULL,
    };
    if (!live_start(&live, usage, LIVE_MEASURE, argc, argv, &error))
        return complain(error);
    char **operands = live.options.operands;
    g_autoptr(Timeline) timeline =
        search_line(&live, TIMELINE_BISECTION, operands[1], operands[2], &error);
    if (!timeline)
        return complain(error);
    g_autofree char *archive = project_scratch(live.root, "bisect");
    g_autoptr(Replayer) replayer = replayer_new(
        &live.plan, live_request(&live, NULL, live.variables), archive, fresh, timeline);
    catch_interrupts();
    Prober prober = replayer_prober(replayer);
    const GPtrArray *names = replayer_names(replayer);
    for (guint i = 0; i < names->len; i++)
        search(timeline, names->pdata[i], timeline->line, &prober);
    look_inside_merges(timeline, live.root, &prober);
    return replayer_check(replayer, &error) ? deliver_timeline(timeline, &live) : complain(error);
}
