#include "measure/runners/program_output.h"

#include "log/log.h"

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127, SHELL_SIGNAL = 128, HEADER_BYTES = 1 << 16 };

static bool is_blank(const GString *text) {
    return strspn(text->str, " \t\r\n") == text->len;
}

static Record *parse(const GString *printed, const char *source, GError **error) {
    g_autoptr(GString) copy = g_string_new_len(printed->str, (gssize)printed->len);
    g_autoptr(Record) record = log_parse(copy, source, error);
    if (!record)
        return NULL;
    if (record->sides->len > 1)
        fail(error, "%s holds a before and an after side, and a command is one side", source);
    else if (record_side(record, 0)->benchmarks->len == 0)
        fail(error, "%s holds no timings", source);
    else
        return g_steal_pointer(&record);
    return NULL;
}

/* Google Benchmark describes the machine and its own build on standard error. The readers take
 * settings only from a log that has rows, so the two streams are read as one. */
static void take_header(Side *side, const Process *process) {
    g_autofree char *header =
        g_utf8_make_valid(process->errors->str, (gssize)MIN(process->errors->len, HEADER_BYTES));
    g_autoptr(GString) both = g_string_new(header);
    g_string_append_printf(both, "\n%s", process->output->str);
    g_autoptr(Record) whole = parse(both, "output", NULL);
    const GPtrArray *config = whole ? record_side(whole, 0)->config : NULL;
    for (guint i = 0; config && i < config->len; i++) {
        const Setting *setting = config->pdata[i];
        if (!side_get(side, setting->key))
            side_set(side, setting->key, setting->value);
    }
}

static Record *read_streams(const Process *process, GError **error) {
    bool silent = is_blank(process->output);
    g_autoptr(GError) cause = NULL;
    Record *record = silent ? NULL : parse(process->output, "stdout", &cause);
    if (record && !is_blank(process->errors))
        take_header(record_side(record, 0), process);
    if (!record)
        record = parse(process->errors, "stderr", NULL);
    if (!record && silent)
        fail(error, "printed no results; to time a whole command, use `abba time`");
    else if (!record)
        fail(error, "printed nothing that abba can read: %s", cause->message);
    return record;
}

static bool has_errored_row(const Side *side) {
    for (guint i = 0; i < side->benchmarks->len; i++)
        if (((const Benchmark *)side->benchmarks->pdata[i])->outcome == OUTCOME_FAILED)
            return true;
    return false;
}

/* What went wrong, with the last line of its standard error; NULL if it exited with 0. */
static char *fault_of(const Process *process, double timeout) {
    if (process_succeeded(process))
        return NULL;
    if (process->ending == ENDING_FLOODED)
        return g_strdup_printf("printed more than %d MiB", FLOOD_MEBIBYTES);
    if (process->ending == ENDING_TIMED_OUT)
        return g_strdup_printf("timed out: no exit within %g s (--timeout)", timeout);
    g_autofree char *cause = process->ending == ENDING_CRASHED
                                 ? g_strdup_printf("crashed (%s)", g_strsignal(process->code))
                                 : g_strdup_printf("exited with %d", process->code);
    g_autofree char *line = printed_line(process->errors, true);
    return g_strconcat(cause, *line ? ", after printing: " : "", line, NULL);
}

bool program_start(Process *shell, const LiveSide *side, const char *flags, char **settings,
                   const int *passed, GError **error) {
    g_autofree char *own = g_strdup(side->command);
    g_autofree char *command = g_strjoin(" ", flags ? g_strchomp(own) : own, flags, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)(side->environment ?: (char *[]){NULL}));
    g_strv_builder_addv(builder, (const char **)(settings ?: (char *[]){NULL}));
    g_auto(GStrv) environment = g_strv_builder_end(builder);
    Launch launch = {.kind = PROCESS_COMMAND,
                     .argv = (const char *[]){"/bin/sh", "-c", command, NULL},
                     .directory = side->directory,
                     .settings = (const char *const *)environment,
                     .passed = passed};
    return process_start(shell, launch, error);
}

bool printout_read(Printout *printout, Process *shell, const GString *results, double timeout,
                   GError **error) {
    if (shell->ending == ENDING_INTERRUPTED)
        return fail(error, "interrupted");
    if (shell->ending == ENDING_EXITED && shell->code > SHELL_SIGNAL &&
        shell->code <= SHELL_SIGNAL + SIGSYS)
        shell->ending = ENDING_CRASHED, shell->code -= SHELL_SIGNAL;
    printout->record = results ? parse(results, "output", NULL) : NULL;
    g_autoptr(GError) unread = NULL;
    bool exited = shell->ending == ENDING_EXITED;
    if (!printout->record && shell->ending != ENDING_FLOODED)
        printout->record = read_streams(shell, &unread);
    if (!printout->record) {
        printout->record = record_new();
        record_add_side(printout->record, NULL);
    }
    printout->fault = fault_of(shell, timeout);
    printout->contained = exited && printout->fault && has_errored_row(printout_side(printout));
    printout->mistaken =
        exited && unread &&
        (shell->code == 0 || shell->code == SHELL_CANNOT_RUN || shell->code == SHELL_NOT_FOUND);
    if (unread && !printout->fault)
        printout->fault = g_strdup(unread->message);
    return true;
}

bool printout_take(Printout *printout, const LiveSide *side, double timeout, GError **error) {
    g_auto(Process) shell = {0};
    if (!program_start(&shell, side, NULL, NULL, NULL, error))
        return false;
    process_watch(&shell, timeout, -1, NULL);
    return printout_read(printout, &shell, NULL, timeout, error);
}

void printout_clear(Printout *printout) {
    g_clear_pointer(&printout->record, record_free);
    g_clear_pointer(&printout->fault, g_free);
}
