#include "cli/deliver.h"
#include "log/log.h"
#include "report/figures.h"
#include "report/report.h"

#include <stdio.h>

static bool save_overview(const Overview *overview, const char *directory, GError **error) {
    ReportFiles files = {
        .markdown = overview_document(overview, true),
        .json = overview_json(overview),
        .figures = {[FIGURE_SCALING] = scaling_figure(overview)},
    };
    if (!files.figures[FIGURE_SCALING])
        fputs("abba: note: no figure: no benchmark appears at two sizes\n", stderr);
    return save_report(files, directory, error);
}

int command_show(int argc, char **argv) {
    const Usage usage = {
        .operands = "LOG",
        .min_operands = 1,
        .max_operands = 1,
        .summary = "Summarizes one log in any known format, and warns of impossible figures.\n"
                   "With --out, also plots time and throughput against size. - is standard input.",
        .example = "abba show baselines/quick.log",
        .flags = FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER,
    };
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, &usage, argc, argv, &error))
        return complain(error);
    g_autoptr(Record) record = log_read(options.operands[0], &error);
    g_autoptr(Overview) overview = record ? overview_new(record, options.filter, &error) : NULL;
    if (!overview)
        return complain(error);

    g_autofree char *report =
        g_str_equal(options.format, "json")
            ? overview_json(overview)
            : overview_document(overview, g_str_equal(options.format, "markdown"));
    bool saved = !options.out || save_overview(overview, options.out, &error);
    fputs(report, stdout);
    return saved ? 0 : complain(error);
}
