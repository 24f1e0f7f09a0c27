#include "judge/calibration.h"

#include "judge/rule.h"
#include "stats/estimate.h"

#include <gsl/gsl_sort.h>
#include <math.h>

Verdict usual_verdict(const Result *result) {
    if (isnan(result->low))
        return VERDICT_INCONCLUSIVE;
    return result->low > 1 ? VERDICT_SLOWER : result->high < 1 ? VERDICT_FASTER : VERDICT_SAME;
}

static Rate rate_of(guint count, guint of) {
    if (of == 0)
        return (Rate){0, 0, NAN, NAN, NAN};
    Interval interval = proportion_interval(count, of, ALPHA);
    return (Rate){count, of, (double)count / of, interval.low, interval.high};
}

static bool is_flagged(const CalibrationTrial *trial) {
    return trial->verdict == VERDICT_SLOWER ||
           (trial->planted == 0 && trial->verdict == VERDICT_FASTER);
}

static PlantedSize level_of(const GArray *trials, Method method, double planted) {
    double *ratios = g_new(double, trials->len + 1);
    double *seconds = g_new(double, trials->len + 1);
    guint count = 0, with_ratio = 0, flagged = 0, same = 0;
    for (guint i = 0; i < trials->len; i++) {
        const CalibrationTrial *trial = &g_array_index(trials, CalibrationTrial, i);
        if (trial->method != method || trial->planted != planted)
            continue;
        flagged += is_flagged(trial);
        same += trial->verdict == VERDICT_SAME;
        seconds[count++] = trial->seconds;
        if (!isnan(trial->ratio))
            ratios[with_ratio++] = trial->ratio;
    }
    gsl_sort(ratios, 1, with_ratio);
    gsl_sort(seconds, 1, count);
    PlantedSize level = {method,
                         planted,
                         rate_of(flagged, count),
                         rate_of(same, count),
                         quantile(ratios, with_ratio, 0.5),
                         quantile(seconds, count, 0.5),
                         quantile(seconds, count, 0.9)};
    g_free(ratios);
    g_free(seconds);
    return level;
}

/* A pass that the budget cut short is left out. */
static Rate false_passes(const GArray *trials, Method method, guint cases) {
    guint passes = 0, false_ones = 0, pass = 0, seen = 0;
    bool any = false;
    for (guint i = 0; i < trials->len; i++) {
        const CalibrationTrial *trial = &g_array_index(trials, CalibrationTrial, i);
        if (trial->method != method || trial->planted != 0)
            continue;
        if (trial->pass != pass)
            pass = trial->pass, seen = 0, any = false;
        any = any || is_flagged(trial);
        if (++seen == cases)
            passes++, false_ones += any;
    }
    return rate_of(false_ones, passes);
}

Calibration *calibration_new(const GArray *trials, const GArray *planted, guint cases) {
    Calibration *calibration = g_new(Calibration, 1);
    calibration->levels = g_array_new(FALSE, FALSE, sizeof(PlantedSize));
    for (Method method = 0; method < METHOD_COUNT; method++) {
        double *smallest = &calibration->smallest[method];
        *smallest = NAN;
        calibration->false_passes[method] = false_passes(trials, method, cases);
        for (guint i = 0; i < planted->len; i++) {
            PlantedSize level = level_of(trials, method, g_array_index(planted, double, i));
            if (level.flagged.of == 0)
                continue;
            g_array_append_val(calibration->levels, level);
            *smallest = level.planted > 0 && level.flagged.rate >= DETECTABLE
                            ? fmin(*smallest, level.planted)
                            : NAN;
        }
    }
    return calibration;
}

void calibration_free(Calibration *calibration) {
    g_array_unref(calibration->levels);
    g_free(calibration);
}
