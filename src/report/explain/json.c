#include "report/explain/explain.h"

#include <math.h>

static const char *const labels[] = {"before", "after"};

static json_object *append_times(json_object *array, const char *name, const double ns[2]) {
    json_object *object = json_append_object(array);
    json_put_string(object, "name", name);
    json_put_number(object, "before_ns", ns[0]);
    json_put_number(object, "after_ns", ns[1]);
    return object;
}

static void put_shares(json_object *parent, const char *key, const GArray *shares) {
    json_object *array = json_put_array(parent, key);
    for (guint i = 0; i < shares->len; i++)
        append_times(array, g_array_index(shares, Share, i).name,
                     g_array_index(shares, Share, i).ns);
}

static void put_pair(json_object *parent, const char *key, const char *const texts[2]) {
    json_object *object = json_put_object(parent, key);
    for (int s = 0; s < 2; s++)
        json_put_string(object, labels[s], texts[s]);
}

static void append_function(json_object *array, const Function *function) {
    json_object *object = append_times(array, function->name, function->ns);
    json_put_number(object, "low_ns", function->low);
    json_put_number(object, "high_ns", function->high);
    json_object_object_add(object, "moved", json_object_new_boolean(function->moved));
    json_put_string(object, "alias", function->alias);
    put_pair(object, "inlined_in", function->inlined_in);
    put_shares(object, "lines", function->lines);
    put_shares(object, "runtime_calls", function->callees);
}

static void append_loop(json_object *array, const HotLoop *loop) {
    json_object *object = json_append_object(array);
    json_put_string(object, "function", loop->function);
    put_pair(object, "symbol", loop->symbol);
    json_object *findings = json_put_array(object, "findings"),
                *rows = json_put_array(object, "instructions");
    for (guint i = 0; i < loop->findings->len; i++) {
        json_object *finding = json_append_object(findings);
        json_put_string(finding, "kind", g_array_index(loop->findings, LoopFinding, i).kind);
        json_put_string(finding, "message", g_array_index(loop->findings, LoopFinding, i).message);
    }
    for (guint i = 0; i < loop->rows->len; i++) {
        const LoopRow *row = &g_array_index(loop->rows, LoopRow, i);
        json_object *pair = json_append_object(rows);
        json_put_string(pair, "before", row->text[0]);
        json_put_string(pair, "after", row->text[1]);
        json_put_number(pair, "before_ns", row->text[0] ? row->ns[0] : NAN);
        json_put_number(pair, "after_ns", row->text[1] ? row->ns[1] : NAN);
    }
}

static void put_counts(json_object *parent, const GArray *counts) {
    json_object *all = json_put_object(parent, "counts");
    for (guint i = 0; i < counts->len; i++) {
        const Count *count = &g_array_index(counts, Count, i);
        json_object *object = json_put_object(all, count->counter->key);
        for (int s = 0; s < 2; s++)
            json_put_number(object, labels[s], count->values[s]);
        json_put_string(object, "unavailable", count->counter->why_not);
    }
}

static void append_case(json_object *array, const CaseExplanation *item) {
    const Result *result = item->result;
    json_object *object =
        append_times(array, item->name, item->reason ? (double[]){NAN, NAN} : item->ns);
    json_put_string(object, "verdict", result ? verdict_name(result->verdict) : NULL);
    json_put_number(object, "ratio", result ? result->ratio : NAN);
    json_put_number(object, "low", result ? result->low : NAN);
    json_put_number(object, "high", result ? result->high : NAN);
    json_put_string(object, "reason", item->reason);
    json_put_string(object, "culprit", item->culprit ? item->culprit->name : NULL);
    json_put_number(object, "rounds", item->rounds);
    json_put_number(object, "samples", item->samples);
    json_object *functions = json_put_array(object, "functions"),
                *loops = json_put_array(object, "loops");
    for (guint i = 0; i < item->functions->len && names_functions(item); i++)
        append_function(functions, &g_array_index(item->functions, Function, i));
    for (guint i = 0; i < item->loops->len; i++)
        append_loop(loops, &g_array_index(item->loops, HotLoop, i));
    put_counts(object, item->counts);
}

void explanation_json(json_object *root, const void *subject) {
    const Explanation *explanation = subject;
    json_put_warnings(root, explanation->warnings);
    json_object *results = json_put_array(root, "results");
    for (guint i = 0; i < explanation->cases->len; i++)
        append_case(results, &g_array_index(explanation->cases, CaseExplanation, i));
}
