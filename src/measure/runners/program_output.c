#include "measure/runners/program_output.h"

#include "log/log.h"
#include "system/launch.h"

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127, HEADER_BYTES = 1 << 16 };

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
static void take_header(Side *side, const Launch *launch) {
    g_autofree char *header =
        g_utf8_make_valid(launch->errors->str, (gssize)MIN(launch->errors->len, HEADER_BYTES));
    g_autoptr(GString) both = g_string_new(header);
    g_string_append_printf(both, "\n%s", launch->output->str);
    g_autoptr(Record) whole = parse(both, "output", NULL);
    const GPtrArray *config = whole ? record_side(whole, 0)->config : NULL;
    for (guint i = 0; config && i < config->len; i++) {
        const Setting *setting = config->pdata[i];
        if (!side_get(side, setting->key))
            side_set(side, setting->key, setting->value);
    }
}

static Record *read_streams(const Launch *launch, GError **error) {
    bool silent = is_blank(launch->output);
    g_autoptr(GError) cause = NULL;
    Record *record = silent ? NULL : parse(launch->output, "stdout", &cause);
    if (record && !is_blank(launch->errors))
        take_header(record_side(record, 0), launch);
    if (!record)
        record = parse(launch->errors, "stderr", NULL);
    if (!record && silent)
        fail(error, "printed no results; to time a whole command, run it under hyperfine");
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

bool printout_take(Printout *printout, const char *command, double timeout, GError **error) {
    g_auto(Launch) launch = {0};
    if (!launch_run(&launch, command, timeout, error))
        return false;
    g_autoptr(GError) unread = NULL;
    bool exited = launch.ending == LAUNCH_EXITED;
    if (launch.ending != LAUNCH_FLOODED && launch.ending != LAUNCH_INTERRUPTED)
        printout->record = read_streams(&launch, &unread);
    if (!printout->record) {
        printout->record = record_new();
        record_add_side(printout->record, NULL);
    }
    printout->fault = launch_fault(&launch);
    printout->contained = exited && printout->fault && has_errored_row(printout_side(printout));
    printout->mistaken =
        exited && unread &&
        (launch.code == 0 || launch.code == SHELL_CANNOT_RUN || launch.code == SHELL_NOT_FOUND);
    if (unread && !printout->fault)
        printout->fault = g_strdup(unread->message);
    return true;
}

void printout_clear(Printout *printout) {
    g_clear_pointer(&printout->record, record_free);
    g_clear_pointer(&printout->fault, g_free);
}
