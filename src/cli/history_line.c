#include "cli/history_line.h"

#include "cli/deliver.h"
#include "measure/history/commits.h"
#include "report/history/history.h"
#include "source/project.h"
#include "system/terminal.h"

#include <stdio.h>

static bool read_line(Timeline *timeline, const char *root, const char *start_name,
                      const char *end_name, GError **error) {
    Revision *start = start_name ? commit_named(timeline, root, start_name, error) : NULL;
    Revision *end = start || !start_name ? commit_named(timeline, root, end_name, error) : NULL;
    if (!end || end->fault)
        return end && fail(error, "%s", end->fault);
    g_autoptr(GPtrArray) line = commits_between(timeline, root, start, end, error);
    if (!line)
        return false;
    if (line->len < 2)
        return fail(error, "nothing to compare: no commit after %s, up to %s, changed the kernels",
                    start_name ? start_name : "the first", end_name);
    g_ptr_array_extend(timeline->line, line, NULL, NULL);
    if (start && start != line->pdata[0])
        warnings_add(timeline->warnings, "start", NULL, "the line starts at %s, since %s %s",
                     ((Revision *)line->pdata[0])->label, start_name,
                     start->content ? "is on another branch, which forked there"
                                    : "has no kernels");
    return true;
}

Timeline *search_line(const Live *live, TimelineKind kind, const char *start, const char *end,
                      GError **error) {
    if (live->devices && strchr(live->devices, ',')) {
        fail(error, "search one device at a time");
        return NULL;
    }
    g_autoptr(Timeline) timeline = timeline_new(kind, live->suite->name, live->plan.margin);
    return read_line(timeline, live->root, start, end, error) ? g_steal_pointer(&timeline) : NULL;
}

/* Commits on the way are only skipped, but nothing can be said without these. */
static bool is_essential(const Timeline *timeline, const Revision *revision) {
    const GPtrArray *line = timeline->line;
    return revision == line->pdata[line->len - 1] ||
           (timeline->kind == TIMELINE_BISECTION && revision == line->pdata[0]);
}

static int exit_status(const Timeline *timeline, GError **error) {
    bool compared = false, failed = false, slower = false;
    for (guint i = 0; i < timeline->series->len; i++) {
        const Series *series = timeline->series->pdata[i];
        compared |= series_is_compared(series);
        for (guint k = 0; k < series->points->len; k++) {
            const Point *point = series_point(series, k);
            if (series->merge || !is_essential(timeline, point->revision))
                continue;
            if (point->revision->fault && timeline->kind != TIMELINE_LOGS) {
                fail(error, "%s", point->revision->fault);
                return EXIT_USAGE;
            }
            failed |= point->outcome == OUTCOME_FAILED;
        }
        for (guint k = 0; k < series->findings->len; k++)
            slower |= series_finding(series, k)->change.verdict == VERDICT_SLOWER;
    }
    if (!compared && !failed && !timeline->interrupted) {
        fail(error, "nothing to compare: no case has times at two points");
        return EXIT_USAGE;
    }
    return failed                  ? EXIT_CASE_FAILED
           : !timeline->comparable ? EXIT_NOT_COMPARABLE
           : slower                ? EXIT_SLOWER
           : timeline->interrupted ? EXIT_INTERRUPTED
                                   : 0;
}

/* The files have the command's name, so that they can lie beside a comparison's. */
static bool save_files(const Timeline *timeline, const char *directory, GError **error) {
    const char *name = timeline_command(timeline);
    g_autofree char *markdown = g_strconcat(name, ".md", NULL);
    g_autofree char *json = g_strconcat(name, ".json", NULL);
    g_autoptr(Bundle) bundle = bundle_new();
    Figure *figure = timeline_figure(timeline);
    add_figures(bundle, &figure, &name, 1);
    bundle_add_text(bundle, json, timeline_json(timeline));
    bundle_add_text(bundle, markdown, timeline_document(timeline, true));
    return bundle_save(bundle, directory, error);
}

int deliver_timeline(Timeline *timeline, const Live *live) {
    const Options *options = &live->options;
    timeline->interrupted = is_interrupted();
    if (timeline->interrupted)
        warnings_add(timeline->warnings, "interrupted", NULL,
                     "the run was interrupted; run it again to go on from here");
    progress_clear();
    g_autofree char *directory = options->out ? g_strdup(options->out)
                                 : live->root ? project_scratch(live->root, "report")
                                              : NULL;
    g_autoptr(GError) error = NULL;
    bool saved = !directory || save_files(timeline, directory, &error);
    g_autofree char *report =
        g_str_equal(options->format, "json")
            ? timeline_json(timeline)
            : timeline_document(timeline, g_str_equal(options->format, "markdown"));
    fputs(report, stdout);
    fflush(stdout);
    if (!saved)
        return complain(error);
    g_autofree char *figure =
        directory ? g_strdup_printf("%s/%s.svg", directory, timeline_command(timeline)) : NULL;
    if (figure && g_file_test(figure, G_FILE_TEST_EXISTS))
        notice("the figure is %s", figure);
    int status = exit_status(timeline, &error);
    return error ? complain(error) : status;
}
