#include "cli/cli.h"

#include "report/write/escape.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

void options_clear(Options *options) {
    g_free(options->format);
    g_free(options->out);
    g_free(options->filter);
    g_strfreev(options->judge.vary);
    g_strfreev(options->judge.renames);
    g_strfreev(options->operands);
    g_strfreev(options->arguments);
}

static bool parse_margin(const char *text, double *margin, GError **error) {
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && !g_str_equal(end, "%")) || !(percent > 0 && percent <= 1000))
        return fail(error, "--margin takes a percentage above 0 and up to 1000, not '%s'", text);
    *margin = percent / 100;
    return true;
}

static bool check_operands(const Options *options, const Usage *usage, const char *command,
                           GError **error) {
    guint count = g_strv_length(options->operands);
    if (count > usage->max_operands)
        return fail(error, "unexpected argument '%s'; see `abba %s --help`",
                    options->operands[usage->max_operands], command);
    if (count < usage->min_operands)
        return fail(error, "usage: abba %s %s; see `abba %s --help`", command, usage->operands,
                    command);
    return true;
}

static bool check_format(const char *format, const Usage *usage, GError **error) {
    const char *known =
        usage->flags & FLAGS_GATE ? "text, markdown, json, html, junit" : "text, markdown, json";
    g_auto(GStrv) formats = g_strsplit(known, ", ", -1);
    return g_strv_contains((const char **)formats, format) ||
           fail(error, "unknown format '%s'; known: %s", format, known);
}

static bool has_unset_seed(const GOptionEntry *entries) {
    for (; entries && entries->long_name; entries++)
        if (g_str_equal(entries->long_name, "seed") && entries->arg == G_OPTION_ARG_STRING)
            return !*(char **)entries->arg_data;
    return false;
}

static char **copy_arguments(int argc, char **argv) {
    char **copy = g_new0(char *, argc + 1);
    for (int i = 0; i < argc; i++)
        copy[i] = g_strdup(argv[i]);
    return copy;
}

bool options_parse(Options *options, const Usage *usage, int argc, char **argv, GError **error) {
    g_autofree char *margin = NULL;
    const struct {
        unsigned group;
        GOptionEntry entry;
    } common[] = {
        {FLAGS_FORMAT,
         {"format", 0, 0, G_OPTION_ARG_STRING, &options->format,
          usage->flags & FLAGS_GATE ? "text (default), markdown, json, html or junit"
                                    : "text (default), markdown or json",
          "NAME"}},
        {FLAGS_OUT,
         {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->out, "Write the report files here", "DIR"}},
        {FLAGS_FILTER,
         {"filter", 0, 0, G_OPTION_ARG_FILENAME, &options->filter, "Only the names that match",
          "GLOB"}},
        {FLAGS_MARGIN,
         {"margin", 0, 0, G_OPTION_ARG_STRING, &margin, "The change that matters (default 2)",
          "PERCENT"}},
        {FLAGS_GATE,
         {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
          "Also exit 1 for an inconclusive or removed case", NULL}},
        {FLAGS_GATE,
         {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->judge.vary,
          "This configuration key is the experiment (repeatable)", "KEY"}},
        {~0U,
         {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, NULL}},
    };
    const char *command = argv[0];
    g_autofree char *program = g_strconcat("abba ", command, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", usage->example, "\n", NULL);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, example);
    if (usage->entries)
        g_option_context_add_main_entries(context, usage->entries, NULL);
    if (usage->more_entries)
        g_option_context_add_main_entries(context, usage->more_entries, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(common); i++) {
        const GOptionEntry entries[] = {common[i].entry, {0}};
        if (common[i].group == ~0U || (common[i].group & usage->flags))
            g_option_context_add_main_entries(context, entries, NULL);
    }
    options->arguments = copy_arguments(argc, argv);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;

    if (!options->operands)
        options->operands = g_new0(char *, 1);
    if (!options->format)
        options->format = g_strdup("text");
    options->random_seed = has_unset_seed(usage->entries) || has_unset_seed(usage->more_entries);
    options->judge.glob = options->filter;
    options->judge.margin = NAN;
    return check_format(options->format, usage, error) &&
           (!margin || parse_margin(margin, &options->judge.margin, error)) &&
           check_operands(options, usage, command, error);
}

static void append_word(GString *command, const char *text) {
    g_autofree char *word = literal_shell(text);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", word);
}

char *options_command(const Options *options, const char *seed) {
    GString *command = g_string_new(NULL);
    append_word(command, program_invocation_name);
    append_word(command, options->arguments[0]);
    /* At the end, it could follow a "--" and be an operand. */
    if (seed && options->random_seed) {
        append_word(command, "--seed");
        append_word(command, seed);
    }
    for (char **argument = options->arguments + 1; *argument; argument++)
        append_word(command, *argument);
    return g_string_free(command, FALSE);
}
