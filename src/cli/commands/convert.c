#include "cli/cli.h"
#include "log/log.h"

#include <stdio.h>

static bool convert(const char *input, const char *output, GError **error) {
    g_autoptr(Record) record = log_read(input, error);
    if (!record)
        return false;
    if (record->warnings->len)
        fprintf(stderr, "abba: warnings kept in the converted log: %u; `abba show` lists them\n",
                record->warnings->len);
    if (output && !g_str_equal(output, "-"))
        return log_write(record, output, error);
    g_autofree char *text = log_format(record);
    fputs(text, stdout);
    return true;
}

int command_convert(int argc, char **argv) {
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "LOG"},
        {0},
    };
    const Usage usage = {
        .operands = "LOG",
        .min_operands = 1,
        .max_operands = 1,
        .summary = "Rewrites any readable log in the native format. - is standard input.",
        .example = "abba convert results.json -o results.log",
        .entries = entries,
    };
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, &usage, argc, argv, &error) ||
        !convert(options.operands[0], output, &error))
        return complain(error);
    return 0;
}
