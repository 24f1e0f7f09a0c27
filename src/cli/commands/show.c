#include "cli/deliver.h"
#include "cli/operand.h"
#include "judge/family.h"
#include "judge/overview.h"
#include "system/terminal.h"

static bool show_main(Invocation *call, GError **error) {
    g_autoptr(Record) record = read_operand(call, call->operands[0], false, error);
    g_autoptr(Overview) overview = record ? overview_new(record, call->filter, error) : NULL;
    g_autoptr(GPtrArray) families = overview && call->out ? find_families(overview->sides) : NULL;
    if (families && !families->len)
        notice("note: no figure: no benchmark appears at two sizes");
    return overview && deliver(call, overview, NULL, error);
}

COMMAND(show, "summarize and audit one log", "LOG", 1, 1, "sides unit format out filter",
        REPORT_OVERVIEW,
        "Summarizes one log in any known format, and warns of impossible figures.\n"
        "With --out, also plots time and throughput against size. - is standard input.",
        "abba show baselines/quick.log");
