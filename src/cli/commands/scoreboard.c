#include "measure/scoreboard.h"
#include "cli/plan.h"

/* A suite's own budget is for one pair of sides, and a scoreboard has several. */
#define SECONDS_A_CASE 12.0

static bool scoreboard_main(Invocation *call, GError **error) {
    g_auto(Live) live = {0};
    if (!live_start(&live, call, call->operands[0], 0, error))
        return false;
    live.plan.budget =
        flag_number(call, "budget", MAX(live.plan.budget, SECONDS_A_CASE * live.cases->len));
    const char *against = flag_text(call, "against");
    g_auto(GStrv) wanted = against ? g_strsplit(against, ",", -1) : NULL;
    g_autoptr(GArray) yardsticks = measure_yardsticks(&live.plan, &live.request, wanted, error);
    if (!yardsticks)
        return false;
    g_autoptr(Scoreboard) board = scoreboard_new((void *)yardsticks->data, yardsticks->len);
    return deliver(call, board, NULL, error);
}

COMMAND(scoreboard, "pair the kernels with every peer and the ceiling", "SUITE", 1, 1,
        "against format out filter" SIDE_FLAGS TIMING_FLAGS, REPORT_SCOREBOARD,
        "Pair one side with every peer and the ceiling, and give its speed-up over\n"
        "each case's best peer. --rounds is the number against that peer (default 5).",
        "abba scoreboard tensor --filter 'shuffling*' --out plots/out");
