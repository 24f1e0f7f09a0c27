/* abba history: each case along a range of commits, or a folder of logs. */
#include "cli/history_line.h"
#include "judge/history/from_commits.h"
#include "judge/history/from_logs.h"
#include "judge/history/steps.h"
#include "log/read/folder.h"
#include "measure/history/commits.h"
#include "source/git.h"
#include "system/terminal.h"

static int history_of_logs(const Live *live) {
    const char *folder = live->options.operands[0];
    g_autoptr(GError) error = NULL;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        fail(&error, "'%s' is not a folder of logs; a suite needs a range too, such as v1..HEAD",
             folder);
        return complain(error);
    }
    g_autoptr(Timeline) timeline = timeline_new(TIMELINE_LOGS, folder, live->plan.margin);
    g_autoptr(GPtrArray) logs = folder_read(folder, &timeline->by_date, &error);
    if (!logs || !timeline_from_logs(timeline, logs, &live->options.judge, &error))
        return complain(error);
    judge_history(timeline, NULL);
    return deliver_timeline(timeline, live);
}

/* As in git, a side of the dots that is left out is HEAD. */
static Timeline *line_of_range(const Live *live, const char *range, GError **error) {
    if (strstr(range, "...")) {
        fail(error, "a range has two dots, as in v1..HEAD, and '%s' has three", range);
        return NULL;
    }
    g_auto(GStrv) ends = g_strsplit(range, "..", 2);
    if (g_strv_length(ends) < 2)
        return search_line(live, TIMELINE_HISTORY, NULL, range, error);
    return search_line(live, TIMELINE_HISTORY, *ends[0] ? ends[0] : "HEAD",
                       *ends[1] ? ends[1] : "HEAD", error);
}

/* Pairing a commit with itself builds it only if the archive lacks that pair. */
static bool builds(Replayer *replayer, Revision *revision) {
    Prober prober = replayer_prober(replayer);
    prober.pair(replayer, replayer_names(replayer)->pdata[0], revision, revision,
                MIN(PROBE_FIRST_ROUNDS, prober.rounds));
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
static Revision *first_that_builds(const Timeline *timeline, Replayer *replayer, GError **error) {
    const GPtrArray *line = timeline->line;
    Revision *last = line->pdata[line->len - 1];
    if (!builds(replayer, line->pdata[0]) && !builds(replayer, last)) {
        fail(error, "neither end of the range builds; %s", last->fault);
        return NULL;
    }
    guint first = 0;
    while (!builds(replayer, line->pdata[first]))
        first++;
    return line->pdata[first];
}

/* The anchor is remembered, so that a range which moves with HEAD keeps its points. */
static bool choose_anchor(Timeline *timeline, Replayer *replayer, const char *root,
                          const char *archive, const char *wanted, GError **error) {
    g_autofree char *path = g_build_filename(archive, "anchor", NULL);
    Revision *remembered = remembered_anchor(timeline, root, path);
    Revision *anchor = wanted ? commit_named(timeline, root, wanted, error) : remembered;
    if (wanted && (!anchor || !builds(replayer, anchor)))
        return anchor && fail(error, "the anchor does not build; %s", anchor->fault);
    if (!anchor || !builds(replayer, anchor))
        anchor = first_that_builds(timeline, replayer, error);
    timeline->anchor = anchor;
    if (!anchor || !replayer_check(replayer, error))
        return false;
    g_autofree char *text = g_strconcat(anchor->id, "\n", NULL);
    g_mkdir_with_parents(archive, 0777);
    return anchor == remembered || is_interrupted() || g_file_set_contents(path, text, -1, error);
}

static int history_of_commits(const Live *live, const char *anchor, bool fresh) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Timeline) timeline = line_of_range(live, live->options.operands[1], &error);
    if (!timeline)
        return complain(error);
    g_autofree char *archive = g_build_filename(live->root, "baselines", "history", NULL);
    g_autoptr(Replayer) replayer = replayer_new(
        &live->plan, live_request(live, NULL, live->variables), archive, fresh, timeline);
    catch_interrupts();
    if (!choose_anchor(timeline, replayer, live->root, archive, anchor, &error))
        return complain(error);
    Prober prober = replayer_prober(replayer);
    survey_line(timeline, replayer_names(replayer), &prober);
    judge_history(timeline, &prober);
    return replayer_check(replayer, &error) ? deliver_timeline(timeline, live) : complain(error);
}

int command_history(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *anchor = NULL;
    gboolean fresh = FALSE;
    const GOptionEntry entries[] = {
        {"anchor", 0, 0, G_OPTION_ARG_FILENAME, &anchor,
         "Pair with this commit from now on (default: the first ever measured)", "REVISION"},
        {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &live.options.judge.vary,
         "This configuration key may differ between the logs (repeatable)", "KEY"},
        SEARCH_ENTRIES(live, fresh),
        {0},
    };
    const Usage usage = {
        "SUITE RANGE | FOLDER",
        1,
        2,
        "Pair each commit that changed the kernels with one anchor, and find steps and creep.\n"
        "RANGE is OLD..NEW, or a revision for all its history. The rounds are kept under\n"
        "baselines/history/, so a second run measures only what is new.\n"
        "--rounds and --budget limit each pairing of two commits on one case.\n"
        "A FOLDER holds logs in any format that abba reads; they are unpaired.",
        "abba history quick HEAD~20..HEAD --out plots/out\n"
        "  abba history nightly-logs --margin 5",
        FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN,
        entries,
        NULL,
    };
    if (!live_start(&live, usage, LIVE_MEASURE | LIVE_FOLDER, argc, argv, &error))
        return complain(error);
    if (live.suite && live.options.judge.vary)
        fail(&error, "--vary applies only to a folder of logs");
    else if (!live.suite && (anchor || fresh))
        fail(&error, "--anchor and --fresh apply only to a range of commits");
    if (error)
        return complain(error);
    return live.suite ? history_of_commits(&live, anchor, fresh) : history_of_logs(&live);
}
