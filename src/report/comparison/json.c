#include "report/comparison/comparison.h"
#include "report/comparison/patterns.h"
#include "report/comparison/usage.h"
#include "report/write/phrases.h"

#include <math.h>

static void put_result(json_object *object, const Result *result) {
    const Benchmark *before = result->before.benchmark, *after = result->after.benchmark;
    json_put_string(object, "name", result->name);
    json_put_string(object, "before_name", before ? before->name : NULL);
    json_put_string(object, "verdict", verdict_name(result->verdict));
    json_put_string(object, "reason", result->reason);
    json_put_number(object, "ratio", result->ratio);
    json_put_number(object, "low", result->low);
    json_put_number(object, "high", result->high);
    json_put_number(object, "corrected_low", result->corrected_low);
    json_put_number(object, "corrected_high", result->corrected_high);
    json_put_number(object, "p_mann_whitney", result->p_mann_whitney);
    json_put_number(object, "margin", result->margin);
    json_put_number(object, "threads", after ? after->threads : NAN);
    json_put_number(object, "stored_ns", before ? before->stored_ns : NAN);
    json_put_number(object, "accepted_ratio", after ? after->accepted : NAN);
    json_put_string(object, "accepted_for", after ? after->accepted_for : NULL);
    json_object_object_add(object, "excused", json_object_new_boolean(result->excused));
    json_put_string(object, "inputs", after ? inputs_name(after->inputs) : NULL);
    json_object_object_add(object, "alone", json_object_new_boolean(after && after->alone));
    json_put_summary(json_put_object(object, "before"), &result->before);
    json_put_summary(json_put_object(object, "after"), &result->after);
    json_put_usage(object, result);
}

static void put_differences(json_object *root, const GArray *differences) {
    json_object *list = json_put_array(root, "config_diff");
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = &g_array_index(differences, Difference, i);
        json_object *object = json_append_object(list);
        json_put_string(object, "key", difference->key);
        json_put_string(object, "before", difference->before);
        json_put_string(object, "after", difference->after);
        json_object_object_add(object, "moves_timings",
                               json_object_new_boolean(difference->moves_timings));
        json_object_object_add(object, "intended", json_object_new_boolean(difference->intended));
    }
}

void comparison_json(json_object *root, const void *subject) {
    const Comparison *comparison = subject;
    json_put_string(root, "method", comparison->paired ? "paired" : "unpaired");
    json_put_number(root, "margin", comparison->margin);
    json_object_object_add(root, "comparable", json_object_new_boolean(comparison->comparable));
    json_put_number(root, "geometric_mean", comparison->geometric_mean);
    json_put_number(root, "geometric_mean_low", comparison->mean_low);
    json_put_number(root, "geometric_mean_high", comparison->mean_high);
    json_put_number(root, "rows_used", comparison->paired ? NAN : (double)comparison->rows_used);
    json_put_number(root, "rows_unread", comparison->rows_unread);
    json_put_warnings(root, comparison->warnings);
    json_object *config = json_put_object(root, "config");
    json_put_config(config, "before", comparison->before);
    json_put_config(config, "after", comparison->after);
    put_differences(root, comparison->differences);
    json_put_sweeps(root, comparison);
    json_object *results = json_put_array(root, "results");
    for (guint i = 0; i < comparison->results->len; i++)
        put_result(json_append_object(results), &g_array_index(comparison->results, Result, i));
}
