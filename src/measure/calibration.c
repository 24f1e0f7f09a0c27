#include "measure/calibration.h"

#include "system/terminal.h"

typedef struct {
    const Study *study;
    const LiveSide *before;
    LiveSide *after;
    GArray *trials;
    bool case_failed;
} Calibrator;

static Comparison *compare_once(const Calibrator *calibrator, const Plan *plan, Method method,
                                Record *records[2], GError **error) {
    const JudgeOptions options = {.margin = plan->margin};
    if (method == METHOD_PAIRED) {
        records[0] = measure(plan, calibrator->before, calibrator->after, error);
        return records[0] ? judge(records[0], NULL, &options, error) : NULL;
    }
    Plan second = *plan;
    second.seed = ~plan->seed;
    records[0] = measure(plan, NULL, calibrator->before, error);
    records[1] = records[0] ? measure(&second, NULL, calibrator->after, error) : NULL;
    return records[1] ? judge(records[0], records[1], &options, error) : NULL;
}

/* Sets the trial's verdict, and keeps the trial unless it was skipped or cut short. */
static bool run_trial(Calibrator *calibrator, Case *item, CalibrationTrial *trial, GError **error) {
    const Study *study = calibrator->study;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, item);
    Plan plan = study->plan;
    plan.cases = one;
    plan.sharing = plan.sharing ? plan.sharing : plan.suite->cases->len;
    plan.budget = study->limit;
    plan.seed = abba_random(plan.seed, calibrator->trials->len);
    plan.silent = true;
    calibrator->after->targets[0].job_side.plant = (Plant){trial->planted, study->every};

    Record *records[2] = {0};
    gint64 start = g_get_monotonic_time();
    Comparison *comparison = compare_once(calibrator, &plan, trial->method, records, error);
    trial->seconds = (double)(g_get_monotonic_time() - start) / 1e6;
    bool fine = comparison != NULL;
    if (comparison) {
        const Result *result = &g_array_index(comparison->results, Result, 0);
        bool timed = result->verdict != VERDICT_FAILED && result->verdict != VERDICT_SKIPPED;
        trial->ratio = result->ratio;
        trial->verdict =
            timed && trial->method == METHOD_USUAL ? usual_verdict(result) : result->verdict;
        calibrator->case_failed = result->verdict == VERDICT_FAILED;
        if (calibrator->case_failed)
            fine = fail(error, "%s failed: %s", item->name, result->reason);
        else if (!timed && !is_interrupted())
            notice("%s is left out: %s", item->name, result->reason);
        else if (!is_interrupted())
            g_array_append_val(calibrator->trials, *trial);
    }
    comparison_free(comparison);
    record_free(records[0]);
    record_free(records[1]);
    return fine;
}

/* Runs one case at each planted size, by each method. */
static bool run_case(Calibrator *calibrator, Case *item, guint pass, bool *skipped,
                     GError **error) {
    const Study *study = calibrator->study;
    for (guint i = 0; i < study->planted->len; i++) {
        for (Method method = 0; method < (study->usual ? METHOD_COUNT : METHOD_USUAL); method++) {
            CalibrationTrial trial = {.method = method,
                                      .planted = g_array_index(study->planted, double, i),
                                      .pass = pass};
            progress("pass %u of %u, %g%% planted in %s", pass + 1, study->passes,
                     100 * trial.planted, item->name);
            if (!run_trial(calibrator, item, &trial, error))
                return false;
            *skipped = trial.verdict == VERDICT_SKIPPED;
            if (*skipped || is_interrupted())
                return true;
        }
    }
    return true;
}

GArray *calibrate(const Study *study, const LiveSide *before, LiveSide *after, guint *cases_run,
                  bool *case_failed, GError **error) {
    Calibrator calibrator = {study, before, after,
                             g_array_new(FALSE, FALSE, sizeof(CalibrationTrial)), false};
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_extend(cases, (GPtrArray *)study->plan.cases, NULL, NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    bool fine = true;
    for (guint pass = 0; fine && pass < study->passes; pass++) {
        for (guint i = 0; fine && i < cases->len && !is_interrupted() &&
                          g_timer_elapsed(timer, NULL) < study->plan.budget;) {
            bool skipped = false;
            fine =
                run_case(&calibrator, cases->pdata[i], pass, &skipped, error) || is_interrupted();
            if (skipped && !is_interrupted())
                g_ptr_array_remove_index(cases, i);
            else
                i++;
        }
    }
    progress_clear();
    *cases_run = cases->len;
    *case_failed = calibrator.case_failed;
    if (fine && calibrator.trials->len > 0) {
        g_clear_error(error);
        return calibrator.trials;
    }
    if (!*error)
        fail(error, "no trial finished");
    g_array_unref(calibrator.trials);
    return NULL;
}
