#include "measure/check.h"
#include "cli/plan.h"
#include "system/terminal.h"

#include <stdio.h>

enum { DEFAULT_SHAPES = 60 };

static void count(void *counts, Outcome outcome, const char *name, const char *detail) {
    static const char *const words[] = {"ok", "FAILED", "skipped"};
    g_autofree char *line =
        g_strdup_printf("%-8s%s%s%s", words[outcome], name, *detail ? ": " : "", detail);
    g_autofree char *plain = g_strescape(line, "\"\\");
    progress_clear();
    puts(plain);
    ((guint *)counts)[outcome]++;
}

static bool check_main(Invocation *call, GError **error) {
    if (call->operands[0])
        ignore_flags(call, "shapes", "a suite's own cases are checked");
    else
        ignore_flags(call, "threads",
                     "random shapes are checked with 1 to 3; name a suite to choose");
    g_auto(Live) live = {0};
    if (!live_start(&live, call, call->operands[0], 0, error))
        return false;
    const char *version = flag_text(call, "version");
    g_autofree char *name = g_strconcat(live.request.side ?: "", version ? "@" : "", version, NULL);
    g_autoptr(LiveSide) side = live_open(&live, name, live.request.variables, error);
    guint counts[3] = {0}; /* by Outcome */
    Check wanted = {&live.plan, live.request.isa, (int)flag_number(call, "shapes", DEFAULT_SHAPES),
                    count, counts};
    if (!side || !check_side(&wanted, side, error))
        return false;
    printf("seed %" G_GUINT64_FORMAT "\ncheck: %u passed, %u failed, %u skipped\n", live.plan.seed,
           counts[OUTCOME_TIMED], counts[OUTCOME_FAILED], counts[OUTCOME_SKIPPED]);
    call->status = gate_ruling(&(Gate){.failed = counts[OUTCOME_FAILED]}).status;
    return counts[OUTCOME_TIMED] || counts[OUTCOME_FAILED] || fail(error, "nothing was checked");
}

COMMAND(check, "check kernels against their references", "[SUITE]", 0, 1,
        "version shapes filter" SIDE_FLAGS RUN_FLAGS,
        .summary =
            "Check every version, on every instruction set here, against its reference: at random\n"
            "shapes with 1 to 3 threads. With a suite, check one version at that suite's cases.",
        "abba check --filter 'resize_*' --seed 7");
