#include "cli/plan.h"
#include "measure/calibration.h"
#include "report/calibration.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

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

static bool calibrate_main(Invocation *call, GError **error) {
    g_auto(Live) live = {0};
    g_autoptr(GArray) planted = g_array_new(FALSE, FALSE, sizeof(double));
    if (!parse_planted(flag_text(call, "plant") ?: "0,1,2,5,10", planted, error) ||
        !live_start(&live, call, call->operands[0], 0, error))
        return false;
    Study study = {live.plan,
                   planted,
                   (int)flag_number(call, "every", 1),
                   (guint)flag_number(call, "passes", 3),
                   flag_number(call, "limit", 2),
                   !flag_text(call, "no-usual")};
    study.plan.budget = flag_number(call, "budget", INFINITY);
    g_autoptr(LiveSide) before = live_side_open(&live.request, error);
    live.request.separate = true;
    g_autoptr(LiveSide) after = before ? live_side_open(&live.request, error) : NULL;
    if (!after || after->target_count > 1)
        return after && fail(error, "calibrate one device at a time");

    catch_interrupts();
    guint cases = 0;
    g_autoptr(GArray) trials = calibrate(&study, before, after, &cases, error);
    if (!trials)
        return false;
    g_autoptr(Calibration) calibration = calibration_new(trials, planted, cases);
    g_autoptr(Record) setup = record_for_run(false);
    host_describe(stored_side(setup));
    live_side_describe(before, stored_side(setup));
    const CalibrationReport report = {calibration, stored_side(setup), live.suite->name,
                                      cases,       live.plan.seed,     live.plan.goal.margin,
                                      study.limit, study.every};
    return deliver(call, &report, NULL, error);
}

COMMAND(
    calibrate, "measure the error rates of abba itself on this machine", "SUITE", 1, 1,
    "plant every passes limit sharing no-usual format out filter margin" SIDE_FLAGS TIMING_FLAGS,
    REPORT_CALIBRATION,
    "Measure abba itself on this machine: compare two builds of the same code many times,\n"
    "with and without planted slowdowns. With --out, also draw the power curve.",
    "abba calibrate quick --out plots/out");
