#include "cli/follow_up.h"
#include "cli/lineup.h"
#include "system/terminal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static bool take_runs(Plan *plan, const Invocation *call, GError **error) {
    Goal *goal = &plan->goal;
    const char *other = first_given(call, "min-runs max-runs rounds");
    guint runs = (guint)flag_number(call, "runs", 0);
    if (runs && other)
        return fail(error, "--runs cannot go with --%s", other);
    goal->least = (guint)flag_number(call, "min-runs", runs);
    goal->most = (guint)flag_number(call, "max-runs", runs ?: goal->most);
    if (goal->most && goal->least > goal->most)
        return fail(error, "--min-runs is more than the most that are allowed");
    if (goal->least > PAIRED_LAST_LOOK && !goal->most)
        goal->most = goal->least;
    if (flag_text(call, "max-runs") && isnan(plan->budget)) {
        plan->budget = COMMANDS_BUDGET;
        goal->least = goal->least ?: MIN(goal->most, COMMANDS_SURE_ROUNDS);
    }
    return true;
}

/* It leaves an earlier export as it is. */
static bool check_export(const char *path, GError **error) {
    if (!path)
        return true;
    if (g_str_equal(path, "-"))
        return fail(error, "--export-json takes a file, since the report is on standard output");
    bool existed = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    if (existed && !g_file_test(path, G_FILE_TEST_IS_DIR) && access(path, W_OK) == 0)
        return true;
    FILE *file = fopen(path, "ae");
    if (!file)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    fclose(file);
    return existed || unlink(path) == 0;
}

/* The first command has rounds with each of the others. Those of one pairing stand for it. */
static bool export(const Lineup *lineup, const Record *record, const char *path, GError **error) {
    for (guint i = lineup->timing.count - 1; i > 0; i--) {
        const char *name = lineup->commands[i].name;
        const Benchmark *first = side_find(record_side(record, 0), name);
        lineup->exported[i].benchmark = side_find(stored_side(record), name);
        if (first && first->outcome == OUTCOME_TIMED && first->samples->len)
            lineup->exported[0].benchmark = first;
    }
    g_autofree char *text = hyperfine_json(lineup->exported, lineup->timing.count);
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0;
    return (file && fclose(file) == 0 && written) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool time_main(Invocation *call, GError **error) {
    const char *path = flag_text(call, "export-json");
    g_auto(Live) live = {0};
    g_auto(Lineup) lineup = {0};
    if (!lineup_take(&lineup, call, error) || !live_plan(&live, call, error) ||
        !take_runs(&live.plan, call, error) || !check_export(path, error))
        return false;
    g_autoptr(LiveSide) before = NULL, after = NULL;
    lineup_open(&lineup, &live, &before, &after);
    live.plan.gates = true;
    catch_interrupts();
    g_autoptr(Record) record = measure(&live.plan, before, after, error);
    g_autoptr(Comparison) comparison =
        record ? judge(record, NULL, &(JudgeOptions){.margin = NAN}, error) : NULL;
    if (!comparison)
        return false;
    follow_up(call, comparison, &lineup.timing);
    g_autoptr(GError) unsaved = NULL;
    if (path)
        export(&lineup, record, path, &unsaved);
    return deliver(call, comparison, record, error) &&
           (!unsaved || fail(error, "%s", unsaved->message));
}

COMMAND(time, "time whole commands against the first, and judge each", "OLD NEW [MORE...]", 1,
        G_MAXUINT,
        "warmup runs min-runs max-runs setup prepare cleanup parameter-list parameter-scan "
        "parameter-step-size command-name input output shell no-shell ignore-failure same-output "
        "export-json seed timeout budget rounds format out filter margin strict",
        REPORT_COMPARISON,
        "Time each command against the first: wall time, which gates, CPU time and peak memory.\n"
        "Commands take turns on one CPU, unless they wait, use several CPUs or write files.\n"
        "A flag that hyperfine has means what it means there.",
        "abba time 'old/gzip -c data' 'new/gzip -c data'\n"
        "  abba time -L level 1,6,9 'gzip -{level} -c data'");
