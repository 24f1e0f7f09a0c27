#include "judge/explain/explain.h"

#include "judge/explain/functions.h"
#include "judge/explain/loops.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static void function_clear(Function *function) {
    g_array_unref(function->lines);
    g_array_unref(function->callees);
}

static void path_clear(Path *path) {
    g_free(path->names);
}

static void loop_clear(HotLoop *loop) {
    g_array_unref(loop->rows);
    g_array_unref(loop->findings);
}

static void case_clear(CaseExplanation *item) {
    g_array_unref(item->functions);
    g_array_unref(item->paths);
    g_array_unref(item->loops);
    g_array_unref(item->counts);
}

static GArray *array_of(guint size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(array, clear);
    return array;
}

static void add_counts(CaseExplanation *item, const Profile *profile) {
    for (guint i = 0; i < profile->counters->len; i++) {
        Count count = {&g_array_index(profile->counters, Counter, i), {NAN, NAN}};
        for (int s = 0; s < 2 && !count.counter->why_not; s++) {
            const GArray *values = count.counter->values[s];
            count.values[s] = gsl_stats_median((double *)(void *)values->data, 1, values->len);
        }
        g_array_append_val(item->counts, count);
    }
}

/* Samples are of CPU time, and a verdict may be of the clock's. */
static void warn_if_unaccounted(CaseExplanation *item, GPtrArray *warnings) {
    const Result *result = item->result;
    if (!direction_of(result))
        return;
    double timed = result->before.median_ns * (result->ratio - 1);
    item->unaccounted = change_of(item->ns) / timed < 0.5 &&
                        log(item->ns[1] / item->ns[0]) / log(result->ratio) < 0.5 &&
                        fabs(log(result->ratio)) > log(1.1);
    if (item->unaccounted)
        warnings_add(warnings, "unaccounted", item->name,
                     "the functions' CPU time accounts for less than half of the change; look for "
                     "a sleep, a lock, input and output, or work that threads share otherwise");
}

static void warn_of_short_threads(const CaseExplanation *item, GPtrArray *warnings) {
    for (guint i = 0; i < item->functions->len; i++) {
        const Function *function = &g_array_index(item->functions, Function, i);
        double share = fmax(function->ns[0] / item->ns[0], function->ns[1] / item->ns[1]);
        if (g_str_equal(function->name, SHORT_THREADS) && (share > 0.05 || function->moved))
            warnings_add(warnings, "short-threads", item->name,
                         "%.0f%% of the CPU time is in threads that ended before their next "
                         "sample, so their functions have too little time, or are missing",
                         100 * share);
    }
}

/* A thread spins at a barrier for as long as another is kept off its CPU. */
static void warn_if_waiting(const CaseExplanation *item, GPtrArray *warnings) {
    if (names_functions(item) && change_of(item->team_ns) / change_of(item->ns) > 0.5)
        warnings_add(warnings, "barriers", item->name,
                     "most of the change is in OpenMP's threads waiting for each other: the work "
                     "is split too finely or unevenly, or other programs have the CPUs; "
                     "--threads 1 shows the code alone");
}

static void explain_profile(CaseExplanation *item, const Profile *profile, guint cases,
                            Explanation *explanation, Disassembler *disassembler) {
    GPtrArray *warnings = explanation->warnings;
    item->rounds = profile->rounds;
    item->samples = profile->ticks->len;
    g_autoptr(GArray) blames = blame_stacks(profile, warnings);
    weigh_functions(item, profile, blames,
                    item->result ? item->result->margin : explanation->comparison->margin, cases);
    g_autoptr(GError) error = NULL;
    if (!find_hot_loops(item, blames, disassembler, &error) && !warnings_have(warnings, "no-loops"))
        warnings_add(warnings, "no-loops", NULL, "hot loops need objdump, from binutils: %s",
                     error->message);
    add_counts(item, profile);
    warn_if_unaccounted(item, warnings);
    warn_if_waiting(item, warnings);
    warn_of_short_threads(item, warnings);
}

static void add_case(Explanation *explanation, const Result *result, const Profile *profile,
                     guint cases, Disassembler *disassembler) {
    CaseExplanation item = {
        profile ? profile->name : result->name,
        result,
        profile ? profile->fault : result->reason ?: "it was not timed on both sides",
        profile ? profile->failed : result->verdict == VERDICT_FAILED,
        .functions = array_of(sizeof(Function), (GDestroyNotify)function_clear),
        .paths = array_of(sizeof(Path), (GDestroyNotify)path_clear),
        .loops = array_of(sizeof(HotLoop), (GDestroyNotify)loop_clear),
        .counts = array_of(sizeof(Count), NULL)};
    if (profile && !profile->fault && !profile->ticks->len)
        item.reason = "no sample was taken, as when a program handles SIGURG itself";
    if (profile && !item.reason)
        explain_profile(&item, profile, cases, explanation, disassembler);
    g_array_append_val(explanation->cases, item);
}

static int order_cases(const void *first, const void *second) {
    const Result *a = ((const CaseExplanation *)first)->result,
                 *b = ((const CaseExplanation *)second)->result;
    if (!a || !b || a->verdict != b->verdict)
        return (a ? (int)a->verdict : -1) - (b ? (int)b->verdict : -1);
    double sizes[] = {fabs(log(a->ratio)), fabs(log(b->ratio))};
    return is_flag(a->verdict) ? (sizes[0] < sizes[1]) - (sizes[0] > sizes[1]) : 0;
}

/* A profile that is no one case's is of a whole program, and speaks for all that were timed. */
Explanation *explain(const Comparison *comparison, const GPtrArray *profiles,
                     Disassembler *disassembler) {
    Explanation explanation = {
        comparison, array_of(sizeof(CaseExplanation), (GDestroyNotify)case_clear), warnings_new()};
    for (guint i = 0; i < comparison->warnings->len; i++) {
        const Warning *warning = comparison->warnings->pdata[i];
        /* These advise a longer run, and this verdict is short on purpose. */
        if (!g_str_equal(warning->kind, WARNING_UNCONFIRMED) &&
            !g_str_equal(warning->kind, WARNING_NOISY))
            warnings_add(explanation.warnings, warning->kind, warning->benchmark, "%s",
                         warning->message);
    }
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < profiles->len; i++)
        g_hash_table_insert(by_name, (void *)((Profile *)profiles->pdata[i])->name,
                            profiles->pdata[i]);
    const Profile *first = profiles->len ? profiles->pdata[0] : NULL;
    bool whole = first && !side_find(comparison->after, first->name);
    if (whole)
        add_case(&explanation, NULL, first, 1, disassembler);
    for (guint i = 0; i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        if (!whole || result->verdict == VERDICT_FAILED)
            add_case(&explanation, result, g_hash_table_lookup(by_name, result->name),
                     profiles->len, disassembler);
    }
    g_array_sort(explanation.cases, order_cases);
    return g_memdup2(&explanation, sizeof explanation);
}

void explanation_free(Explanation *explanation) {
    g_array_unref(explanation->cases);
    g_ptr_array_unref(explanation->warnings);
    g_free(explanation);
}

void gate_explanation(Gate *gate, const void *subject) {
    const Explanation *explanation = subject;
    bool any = false;
    for (guint i = 0; i < explanation->cases->len; i++) {
        const CaseExplanation *item = &g_array_index(explanation->cases, CaseExplanation, i);
        any |= !item->reason;
        gate->failed |= item->failed;
    }
    gate->nothing = any ? NULL : "no case could be explained";
    gate->incomparable = !explanation->comparison->comparable;
}
