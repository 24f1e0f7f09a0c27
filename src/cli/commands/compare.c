#include "cli/cli.h"
#include "log/log.h"

int command_compare(int argc, char **argv) {
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"rename", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.judge.renames,
         "Rewrite the before side's names; OLD is a regular expression (repeatable)", "OLD=NEW"},
        {0},
    };
    const Usage usage = {
        .operands = "OLD [NEW]",
        .min_operands = 1,
        .max_operands = 2,
        .summary = "Compares two logs, or the two sides of one. - is standard input.",
        .example = "abba compare old.json new.json --rename '^BM_Old=BM_New' --format markdown",
        .flags = FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN | FLAGS_GATE,
        .entries = entries,
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, &usage, argc, argv, &error))
        return complain(error);
    const char *old_path = options.operands[0], *new_path = options.operands[1];
    if (g_str_equal(old_path, "-") && g_strcmp0(new_path, "-") == 0) {
        fail(&error, "standard input can be only one of the two logs");
        return complain(error);
    }
    g_autoptr(Record) first = log_read(old_path, &error);
    g_autoptr(Record) second = first && new_path ? log_read(new_path, &error) : NULL;
    if (error)
        return complain(error);
    g_autoptr(Comparison) comparison = judge(first, second, &options.judge, &error);
    if (comparison)
        return deliver_comparison(comparison, NULL, &options);
    g_prefix_error(&error, "%s%s%s: ", old_path, new_path ? " and " : "", new_path ? new_path : "");
    return complain(error);
}
