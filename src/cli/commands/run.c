/* abba run: record one side in a log. */
#include "cli/baseline.h"
#include "cli/plan.h"
#include "log/log.h"
#include "system/terminal.h"

#include <stdio.h>

/* Prints the warnings, names the cases that gave no time, and returns the exit status. */
static int account_for(const Record *record) {
    for (guint i = 0; i < record->warnings->len; i++) {
        const Warning *warning = record->warnings->pdata[i];
        notice("%s: %s", warning->benchmark ? warning->benchmark : "warning", warning->message);
    }
    const Side *side = record_side(record, 0);
    guint counts[3] = {0};
    for (guint i = 0; i < side->benchmarks->len; i++) {
        const Benchmark *benchmark = side->benchmarks->pdata[i];
        counts[benchmark->outcome]++;
        if (benchmark->outcome != OUTCOME_TIMED)
            notice("%s %s: %s", benchmark->name,
                   benchmark->outcome == OUTCOME_FAILED ? "failed" : "skipped", benchmark->reason);
    }
    if (counts[OUTCOME_FAILED])
        return EXIT_CASE_FAILED;
    if (is_interrupted())
        return EXIT_INTERRUPTED;
    return counts[OUTCOME_TIMED] ? 0 : EXIT_USAGE;
}

static LiveSide *open_side(const Live *live, bool baseline, GError **error) {
    Trees trees = {0};
    if (baseline && !trees_of_head(live->root, &trees, error))
        return NULL;
    LiveSide *subject = live_open(live, live->side, live->variables, error);
    if (!subject)
        return NULL;
    /* Without git there are no trees to name, and the log is still good for `compare`. */
    if (!baseline && !*subject->source && !trees_of_head(live->root, &trees, NULL))
        trees_of_working_tree(live->root, &trees, NULL);
    if (!*subject->source)
        subject->trees = trees;
    return subject;
}

static bool save(const Record *record, const char *path, GError **error) {
    if (g_str_equal(path, "-")) {
        g_autofree char *text = log_format(record);
        fputs(text, stdout);
        return true;
    }
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0777);
    if (!log_write(record, path, error))
        return false;
    notice("wrote %s", path);
    return true;
}

int command_run(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    g_autofree char *note = NULL;
    gboolean baseline = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The log to write; - is standard output",
         "LOG"},
        {"baseline", 0, 0, G_OPTION_ARG_NONE, &baseline,
         "Write baselines/SUITE.log and show what moved; the kernels must be committed", NULL},
        {"note", 0, 0, G_OPTION_ARG_FILENAME, &note, "Store this remark in the log", "TEXT"},
        {0},
    };
    const Usage usage = {
        "SUITE -o LOG",
        1,
        1,
        "Check and time one side, ten rounds a case, and write a log.",
        "abba run quick --side @v2 -o v2.log",
        FLAGS_FILTER,
        entries,
        NULL,
    };
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_MEASURE, argc, argv, &error))
        return complain(error);
    if (!path == !baseline)
        fail(&error, "give either -o LOG or --baseline; see `abba run --help`");
    else if (baseline && (live.side || live.options.filter))
        fail(&error, "a baseline is the whole suite on the working tree: drop --side and --filter");
    g_autoptr(LiveSide) subject = error ? NULL : open_side(&live, baseline, &error);
    if (!subject)
        return complain(error);
    catch_interrupts();
    g_autoptr(Record) record = measure(&live.plan, NULL, subject, &error);
    if (!record)
        return complain(error);
    if (note && *g_strstrip(note))
        side_set(record_side(record, 0), "note", note);

    g_autofree char *wanted = baseline ? live_baseline_path(&live) : g_strdup(path);
    int status = account_for(record);
    /* This comes before the saving, so that Ctrl-C during it still keeps the old baseline. */
    if (baseline && status == 0) {
        show_what_moved(&live, wanted, subject, record);
        status = is_interrupted() ? EXIT_INTERRUPTED : 0;
    }
    /* A run that went wrong is kept, but never in the place of a log that was there. */
    bool aside = status != 0 && (baseline || g_file_test(wanted, G_FILE_TEST_IS_REGULAR));
    g_autofree char *target = g_strconcat(wanted, aside ? ".partial" : "", NULL);
    if (aside)
        notice("the run is incomplete, so %s is left as it was", wanted);
    return save(record, target, &error) ? status : complain(error);
}
