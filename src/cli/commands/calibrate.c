/* abba calibrate: the tool's own error rates on this machine. */
#include "cli/deliver.h"
#include "cli/plan.h"
#include "measure/calibration.h"
#include "report/calibration.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>
#include <stdio.h>

static bool parse_planted(const char *text, GArray *planted, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++) {
        char *end = NULL;
        double size = g_ascii_strtod(*word, &end) / 100;
        double last = planted->len ? g_array_index(planted, double, planted->len - 1) : -1;
        if (end == *word || (*end && !g_str_equal(end, "%")) ||
            !(size >= 0 && size > last && size <= 10))
            break;
        g_array_append_val(planted, size);
    }
    return (planted->len > 0 && planted->len == g_strv_length(words)) ||
           fail(error,
                "--plant takes rising percentages from 0 to 1000, such as 0,1,2,5,10, not '%s'",
                text);
}

static bool deliver(const CalibrationReport *report, const Options *options, GError **error) {
    g_autofree char *text =
        g_str_equal(options->format, "json")
            ? calibration_json(report)
            : calibration_document(report, g_str_equal(options->format, "markdown"));
    fputs(text, stdout);
    return !options->out ||
           save_report((ReportFiles){.markdown = calibration_document(report, true),
                                     .json = calibration_json(report),
                                     .figures = {[FIGURE_POWER] = power_figure(report)}},
                       options->out, error);
}

static int run_study(const Live *live, const Study *study) {
    g_autoptr(GError) error = NULL;
    SideRequest request = live_request(live, live->side, live->variables);
    g_autoptr(LiveSide) before = live_side_open(&request, &error);
    request.separate = true;
    g_autoptr(LiveSide) after = before ? live_side_open(&request, &error) : NULL;
    if (after && after->target_count > 1)
        fail(&error, "calibrate one device at a time");
    if (error || !after)
        return complain(error);

    catch_interrupts();
    guint cases = 0;
    bool case_failed = false;
    g_autoptr(GArray) trials = calibrate(study, before, after, &cases, &case_failed, &error);
    if (!trials) {
        complain(error);
        return case_failed ? EXIT_CASE_FAILED : EXIT_USAGE;
    }
    g_autoptr(Calibration) calibration = calibration_new(trials, study->planted, cases);
    g_autoptr(Record) setup = record_new();
    Side *side = record_add_side(setup, "here");
    host_describe(side);
    live_side_describe(before, side);
    const CalibrationReport report = {
        calibration,       side,         live->suite->name, cases, live->plan.seed,
        live->plan.margin, study->limit, study->every};
    if (!deliver(&report, &live->options, &error))
        return complain(error);
    return is_interrupted() ? EXIT_INTERRUPTED : 0;
}

int command_calibrate(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *sizes = NULL;
    int passes = 3, every = 1, sharing = 0;
    double limit = 2;
    gboolean usual = TRUE;
    const GOptionEntry entries[] = {
        {"plant", 0, 0, G_OPTION_ARG_STRING, &sizes, "Slowdowns to plant (default 0,1,2,5,10)",
         "PERCENTS"},
        {"every", 0, 0, G_OPTION_ARG_INT, &every, "Put all the planted work in one slice of N",
         "N"},
        {"passes", 0, 0, G_OPTION_ARG_INT, &passes, "Trials of each case at each size (default 3)",
         "N"},
        {"limit", 0, 0, G_OPTION_ARG_DOUBLE, &limit, "Time for one verdict (default 2)", "SECONDS"},
        {"sharing", 0, 0, G_OPTION_ARG_INT, &sharing,
         "Correct for a suite of N cases (default: this one)", "N"},
        {"no-usual", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &usual,
         "Leave out the usual method", NULL},
        {0},
    };
    const Usage usage = {
        "SUITE",
        1,
        1,
        "Measure abba itself on this machine: compare two builds of the same code many times, "
        "with\n"
        "and without planted slowdowns. With --out, also draw the power curve.",
        "abba calibrate quick --out plots/out",
        FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN,
        entries,
        NULL,
    };
    g_autoptr(GArray) planted = g_array_new(FALSE, FALSE, sizeof(double));
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_MEASURE, argc, argv, &error) ||
        !parse_planted(sizes ? sizes : "0,1,2,5,10", planted, &error))
        return complain(error);
    if (passes < 1 || every < 1 || sharing < 0 || !(limit > 0)) {
        fail(&error, "--passes, --every, --sharing and --limit take positive numbers");
        return complain(error);
    }
    Study study = {live.plan, planted, every, (guint)passes, limit, usual};
    study.plan.sharing = (guint)sharing;
    if (!live.budget_given)
        study.plan.budget = INFINITY;
    return run_study(&live, &study);
}
