/* abba scoreboard: one side against every peer and the ceiling. */
#include "report/scoreboard/scoreboard.h"
#include "cli/deliver.h"
#include "cli/plan.h"
#include "log/log.h"
#include "measure/scoreboard.h"
#include "system/terminal.h"

#include <stdio.h>

/* A suite's own budget is for one pair of sides, and a scoreboard has several. */
#define SECONDS_A_CASE 12.0

static bool save_scoreboard(const Scoreboard *board, const char *directory, GError **error) {
    g_autoptr(Bundle) bundle = bundle_new();
    for (guint i = 0; i < board->yardstick_count; i++) {
        g_autofree char *name = g_strconcat("against-", board->yardsticks[i].name, ".log", NULL);
        bundle_add_text(bundle, name, log_format(board->yardsticks[i].record));
    }
    bundle_add_text(bundle, "scoreboard.json", scoreboard_json(board));
    bundle_add_text(bundle, "scoreboard.md", scoreboard_document(board, true));
    Figure *figures[] = {speed_up_figure(board), roofline_figure(board)};
    add_figures(bundle, figures, (const char *[]){"speed-up", "roofline"}, G_N_ELEMENTS(figures));
    return bundle_save(bundle, directory, error);
}

static bool check_something_timed(const Scoreboard *board, GError **error) {
    for (guint i = 0; i < board->standings->len; i++)
        if (g_array_index(board->standings, Standing, i).ours.samples)
            return true;
    return board->failures || fail(error, "nothing to compare: no yardstick ran any case");
}

static int deliver_scoreboard(const Scoreboard *board, const Options *options) {
    g_autofree char *report =
        g_str_equal(options->format, "json")
            ? scoreboard_json(board)
            : scoreboard_document(board, g_str_equal(options->format, "markdown"));
    g_autoptr(GError) error = NULL;
    bool saved = !options->out || save_scoreboard(board, options->out, &error);
    fputs(report, stdout);
    if (!saved || !check_something_timed(board, &error))
        return complain(error);
    return board->failures ? EXIT_CASE_FAILED : is_interrupted() ? EXIT_INTERRUPTED : 0;
}

int command_scoreboard(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *against = NULL;
    const GOptionEntry entries[] = {
        {"against", 0, 0, G_OPTION_ARG_STRING, &against, "Only these yardsticks (default: all)",
         "NAME,..."},
        {0},
    };
    const Usage usage = {
        "SUITE",
        1,
        1,
        "Pair one side with every peer and the ceiling, and give its speed-up over\n"
        "each case's best peer. --rounds is the number against that peer (default 5).",
        "abba scoreboard tensor --filter 'shuffling*' --out plots/out",
        FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER,
        entries,
        NULL};
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_MEASURE, argc, argv, &error))
        return complain(error);
    if (!live.budget_given)
        live.plan.budget = MAX(live.plan.budget, SECONDS_A_CASE * live.cases->len);
    g_auto(GStrv) wanted = against ? g_strsplit(against, ",", -1) : NULL;
    SideRequest request = live_request(&live, live.side, live.variables);
    g_autoptr(GArray) yardsticks = tournament_run(&live.plan, &request, wanted, &error);
    if (!yardsticks)
        return complain(error);
    g_autoptr(Scoreboard) board = scoreboard_new((void *)yardsticks->data, yardsticks->len);
    return deliver_scoreboard(board, &live.options);
}
