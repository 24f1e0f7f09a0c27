/* abba env: the machine, and how a side is built. */
#include "cli/plan.h"
#include "report/inventory.h"
#include "system/host.h"

#include <stdio.h>

int command_env(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    const Usage usage = {"",
                         0,
                         0,
                         "Print the machine and the build's features, as logs record them.",
                         "abba env --var DEBUG=1 --format json",
                         FLAGS_FORMAT,
                         NULL,
                         NULL};
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_TARGET, argc, argv, &error))
        return complain(error);
    g_autoptr(LiveSide) subject = live_open(&live, live.side, live.variables, &error);
    if (!subject)
        return complain(error);

    g_autoptr(Record) record = record_new();
    Side *side = record_add_side(record, "here");
    host_describe(side);
    live_side_describe(subject, side);
    side_set(side, "module", subject->targets[0].build.modules->pdata[0]);
    const char *format = live.options.format;
    g_autofree char *text = g_str_equal(format, "json")
                                ? environment_json(side)
                                : environment_document(side, g_str_equal(format, "markdown"));
    fputs(text, stdout);
    return 0;
}
