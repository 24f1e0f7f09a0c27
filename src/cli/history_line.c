#include "cli/history_line.h"

#include "cli/follow_up.h"
#include "measure/history/commits.h"
#include "measure/history/search.h"
#include "source/conf.h"
#include "source/project.h"
#include "system/terminal.h"

static bool search(const Invocation *call, const Live *live, Timeline *timeline, GError **error) {
    bool bisection = timeline->kind == TIMELINE_BISECTION;
    g_autofree char *cache = bisection ? project_scratch(live->root, "bisect")
                                       : g_build_filename(live->root, "baselines", "history", NULL);
    g_autoptr(Pairs) pairs =
        pairs_new(&live->plan, live->request, cache, flag_text(call, "fresh"), timeline);
    catch_interrupts();
    if (!pairs_list_cases(pairs, error))
        return false;
    return bisection ? search_bisection(timeline, pairs, live->root, error)
                     : search_history(timeline, pairs, live->root, cache, flag_text(call, "anchor"),
                                      error);
}

static bool is_python_project(const char *root) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Conf) conf = conf_read(root, &error);
    return conf && conf->kind == SIDE_PYTHON;
}

bool search_commits(Invocation *call, TimelineKind kind, const char *suite, const char *start,
                    const char *end, GError **error) {
    g_auto(Live) live = {0};
    if (!live_start(&live, call, suite, LIVE_OWN_CASES, error))
        return false;
    if (live.request.devices && strchr(live.request.devices, ','))
        return fail(error, "search one device at a time");
    g_autoptr(Timeline) timeline = timeline_new(kind, live.name, live.plan.goal.margin);
    if (!commits_read_line(timeline, live.root, start, end, error) ||
        !search(call, &live, timeline, error))
        return false;
    timeline->interrupted = is_interrupted();
    if (timeline->interrupted)
        warnings_add(timeline->warnings, WARNING_INTERRUPTED, NULL,
                     "the run was interrupted; run it again to go on from here");
    if (!is_python_project(live.root))
        follow_up_commits(call, timeline, suite);
    call->out = call->out ?: project_scratch(live.root, "report");
    g_autofree char *figure = g_strdup_printf("%s/%s.svg", call->out, call->command->name);
    bool delivered = deliver(call, timeline, NULL, error);
    if (g_file_test(figure, G_FILE_TEST_EXISTS))
        notice("the figure is %s", figure);
    return delivered;
}
