#include "judge/gate.h"

Ruling gate_ruling(const Gate *gate) {
    const struct {
        bool applies;
        Ruling ruling;
    } rules[] = {
        {gate->fault, {EXIT_USAGE, gate->fault, false}},
        {gate->nothing && !gate->interrupted && !gate->failed, {EXIT_USAGE, gate->nothing, false}},
        {gate->failed, {EXIT_CASE_FAILED, "a case failed", true}},
        {gate->shard_missing, {EXIT_CASE_FAILED, "a shard is missing", false}},
        {gate->incomparable, {EXIT_NOT_COMPARABLE, "the configurations differ", true}},
        {gate->slower, {EXIT_SLOWER, "a case is slower", true}},
        {gate->unproven, {EXIT_SLOWER, "--strict allows no inconclusive or removed case", true}},
        {gate->no_device, {EXIT_SLOWER, "--strict allows no absent device", false}},
        {gate->interrupted, {EXIT_INTERRUPTED, "the run was interrupted", false}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i].applies)
            return rules[i].ruling;
    return (Ruling){0};
}

bool gate_refuses(const Gate *gate, const Result *result) {
    Verdict verdict = result->verdict;
    return !result->excused &&
           (verdict == VERDICT_FAILED || verdict == VERDICT_SLOWER ||
            (gate->strict && (verdict == VERDICT_INCONCLUSIVE || verdict == VERDICT_REMOVED)));
}

void gate_comparison(Gate *gate, const void *subject) {
    const Comparison *comparison = subject;
    const guint *counts = comparison->counts;
    guint total = comparison->results->len;
    bool only_new = counts[VERDICT_ADDED] && !counts[VERDICT_REMOVED] &&
                    warnings_have(comparison->warnings, WARNING_ONLY_NEW);
    if (total && !only_new &&
        counts[VERDICT_SKIPPED] + counts[VERDICT_ADDED] + counts[VERDICT_REMOVED] == total)
        gate->nothing = counts[VERDICT_SKIPPED] < total
                            ? "nothing to compare: every case was skipped or is on one side only"
                            : "nothing to compare: every case was skipped";
    gate->failed = counts[VERDICT_FAILED];
    /* A paired log is one run, and repeats its status. */
    gate->interrupted |=
        comparison->paired && warnings_have(comparison->warnings, WARNING_INTERRUPTED);
    gate->shard_missing =
        comparison->paired && warnings_have(comparison->warnings, WARNING_MISSING);
    gate->no_device = gate->strict && warnings_have(comparison->warnings, WARNING_NO_DEVICE);
    gate->incomparable = !comparison->comparable;
    for (guint i = 0; i < total; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        if (gate_refuses(gate, result))
            *(result->verdict == VERDICT_SLOWER ? &gate->slower : &gate->unproven) = true;
    }
}
