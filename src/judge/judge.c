#include "judge/judge.h"

#include "judge/accepted.h"
#include "judge/match.h"
#include "judge/paired.h"
#include "judge/unpaired.h"
#include "judge/usage.h"
#include "judge/warnings.h"
#include "stats/nonparametric.h"

#include <math.h>

static void result_clear(void *result) {
    g_free(((Result *)result)->reason);
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    g_array_unref(comparison->results);
    g_array_unref(comparison->differences);
    g_array_unref(comparison->agreements);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison);
}

static bool check_sides(const Record *first, const Record *second, const JudgeOptions *options,
                        GError **error) {
    if (!second && first->sides->len != 2)
        return fail(error, "the log holds one side only: give two logs, or one with a `Before` "
                           "and an `After` heading; --sides OLD,NEW gives the titles of two other "
                           "headings, columns or rows");
    if (second && (first->sides->len != 1 || second->sides->len != 1))
        return fail(error, "the %s log holds both sides already: compare it alone",
                    first->sides->len != 1 ? "first" : "second");
    if (first->paired && !second && options->renames && *options->renames)
        return fail(error, "--rename does not apply to a paired log: its cases ran in pairs");
    return true;
}

/* A positive setting, which may be a percentage. Leaves `value` alone if the key is not set. */
static bool read_setting(const Side *side, const char *key, double *value, GError **error) {
    const char *text = side_get(side, key);
    if (!text)
        return true;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if ((*end && !g_str_equal(end, "%")) || !(number > 0 && number < G_MAXINT))
        return fail(error, "the log's `%s` setting is '%s', not a positive number", key, text);
    *value = *end ? number / 100 : number;
    return true;
}

static bool check_overlap(const Comparison *comparison, const GArray *matches, GError **error) {
    const GPtrArray *before = comparison->before->benchmarks;
    const GPtrArray *after = comparison->after->benchmarks;
    /* A shard may well hold only cases that are new. */
    if ((comparison->paired && side_get(comparison->after, "shard")) ||
        warnings_have(comparison->warnings, WARNING_ONLY_NEW))
        return true;
    if (!before->len != !after->len)
        return fail(error, "nothing to compare: the %s side has no timings",
                    before->len ? "after" : "before");
    if (before->len && matches->len == before->len + after->len)
        return fail(error,
                    "no names in common: before has '%.200s' and after has '%.200s', for example; "
                    "--rename OLD=NEW pairs renamed benchmarks",
                    ((Benchmark *)before->pdata[0])->name, ((Benchmark *)after->pdata[0])->name);
    return true;
}

/* The reason from whichever sides ended so, or NULL if neither did. */
static char *ending(const Match *match, Outcome outcome) {
    const Benchmark *sides[] = {match->before, match->after};
    const char *reasons[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++)
        if (sides[i] && sides[i]->outcome == outcome)
            reasons[i] = sides[i]->reason ? sides[i]->reason : "no reason given";
    if (g_strcmp0(reasons[0], reasons[1]) == 0)
        return g_strdup(reasons[0]);
    if (reasons[0] && reasons[1])
        return g_strdup_printf("before: %s; after: %s", reasons[0], reasons[1]);
    return reasons[0] ? g_strconcat("before: ", reasons[0], NULL)
                      : g_strconcat("after: ", reasons[1], NULL);
}

/* A side that failed has no speed, whatever it timed before failing. */
static Summary summarize_unless_failed(const Benchmark *benchmark) {
    if (!benchmark || benchmark->outcome != OUTCOME_FAILED)
        return summarize(benchmark);
    Summary summary = summarize(NULL);
    summary.benchmark = benchmark;
    summary.samples = benchmark->samples->len;
    return summary;
}

/* A result with no statistics yet. It is inconclusive if it needs them. */
static Result classify(const Match *match) {
    Result result = {
        .name = (match->after ? match->after : match->before)->name,
        .before = summarize_unless_failed(match->before),
        .after = summarize_unless_failed(match->after),
    };
    result.ratio = result.low = result.high = result.p_mann_whitney = NAN;
    result.corrected_low = result.corrected_high = NAN;
    result.verdict = VERDICT_FAILED;
    result.reason = ending(match, OUTCOME_FAILED);
    if (result.reason)
        return result;
    if (!match->before || !match->after) {
        result.verdict = match->after ? VERDICT_ADDED : VERDICT_REMOVED;
        return result;
    }
    result.reason = ending(match, OUTCOME_SKIPPED);
    result.verdict = result.reason ? VERDICT_SKIPPED : VERDICT_INCONCLUSIVE;
    if (result.reason && match->after->declined && match->before->outcome == OUTCOME_TIMED)
        result.verdict = VERDICT_REMOVED;
    return result;
}

static double rank_test(const Result *result) {
    g_autoptr(GArray) before = sorted_samples(result->before.benchmark, TIMES);
    g_autoptr(GArray) after = sorted_samples(result->after.benchmark, TIMES);
    return mann_whitney_p(values_of(before), before->len, values_of(after), after->len);
}

static void test_results(Comparison *comparison, guint cases) {
    double log_sum = 0, low_sum = 0, high_sum = 0;
    guint ratios = 0;
    for (guint i = 0; i < comparison->results->len; i++) {
        Result *result = &g_array_index(comparison->results, Result, i);
        const Benchmark *timed =
            result->verdict == VERDICT_INCONCLUSIVE ? result->after.benchmark : NULL;
        for (UsageKind kind = 0; kind < USAGE_KINDS; kind++)
            result->usage[kind] =
                judge_usage(result->before.benchmark, timed, kind, comparison->paired);
        result->by_cpu = is_timed_by_cpu(timed);
        /* Between two logs, the margin may be there to cover the machine's drift. */
        result->margin = fmax(margin_for(result->after.benchmark, comparison->margin),
                              comparison->paired ? 0 : comparison->margin);
        if (result->verdict == VERDICT_INCONCLUSIVE) {
            if (comparison->paired)
                judge_paired(result->after.benchmark, cases, result->margin, result,
                             comparison->warnings);
            else
                judge_unpaired(cases, result->margin, result);
            result->p_mann_whitney = rank_test(result);
            accepted_judge(result, result->margin, comparison->warnings);
        }
        comparison->counts[result->verdict]++;
        if (isfinite(log(result->ratio))) {
            log_sum += log(result->ratio);
            low_sum += log(result->low);
            high_sum += log(result->high);
            ratios++;
        }
    }
    comparison->geometric_mean = ratios ? exp(log_sum / ratios) : NAN;
    comparison->mean_low = ratios ? exp(low_sum / ratios) : NAN;
    comparison->mean_high = ratios ? exp(high_sum / ratios) : NAN;
}

static bool judge_matches(Comparison *comparison, const GArray *matches, const Filter *filter,
                          GError **error) {
    double cases = 0;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (!pair_matches(match->before, match->after, filter))
            continue;
        Result result = classify(match);
        cases += result.verdict == VERDICT_INCONCLUSIVE;
        g_array_append_val(comparison->results, result);
    }
    if (matches->len && !comparison->results->len)
        return fail(error, "no name matches --filter '%s'", filter->text);
    /* A paired run stopped its cases by the size of its whole suite; a filter cannot undo that. */
    if (comparison->paired) {
        cases = matches->len;
        if (!read_setting(comparison->after, "cases", &cases, error))
            return false;
    }
    test_results(comparison, (guint)cases);
    return true;
}

static Comparison *comparison_new(const Record *first, const Record *second) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .before = record_side(first, 0),
        .after = second ? record_side(second, 0) : record_side(first, 1),
        .paired = first->paired && !second,
        .margin = DEFAULT_MARGIN,
        .results = g_array_new(FALSE, FALSE, sizeof(Result)),
        .warnings = warnings_new(),
        .readings = {first->reading, second ? second->reading : NULL},
        .rows_used = first->rows_used + (second ? second->rows_used : 0),
        .rows_unread = first->rows_unread + (second ? second->rows_unread : 0),
    };
    g_array_set_clear_func(comparison->results, result_clear);
    return comparison;
}

Comparison *judge(const Record *first, const Record *second, const JudgeOptions *options,
                  GError **error) {
    if (!check_sides(first, second, options, error))
        return NULL;
    g_autoptr(Comparison) comparison = comparison_new(first, second);
    config_compare(comparison, options->vary);
    if (!isnan(options->margin))
        comparison->margin = options->margin;
    else if (!read_setting(comparison->after, "margin", &comparison->margin, error))
        return NULL;
    gather_warnings(first, second ? "before" : NULL, options->filter, comparison->warnings);
    if (second)
        gather_warnings(second, "after", options->filter, comparison->warnings);
    g_autoptr(GArray) matches = match_sides(comparison->before, comparison->after, options->renames,
                                            comparison->warnings, error);
    if (!matches || !check_overlap(comparison, matches, error) ||
        !judge_matches(comparison, matches, options->filter, error))
        return NULL;
    warn_of_noise(comparison);
    warn_of_unconfirmed(comparison);
    warn_of_accuracy(comparison);
    return g_steal_pointer(&comparison);
}
