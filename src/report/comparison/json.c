/* The JSON reports. Scripts rely on these names: add to them, but do not rename. */
#include "report/write/json.h"
#include "report/phrases.h"
#include "report/report.h"

#include <math.h>

static void put_summary(json_object *object, const Summary *summary) {
    json_put_number(object, "samples", summary->samples);
    json_put_number(object, "median_ns", summary->median_ns);
    json_put_number(object, "p90_ns", summary->p90_ns);
    json_put_number(object, "p99_ns", summary->p99_ns);
    json_put_number(object, "cv", summary->cv);
    json_put_number(object, "items_per_second", summary->items_per_second);
    json_put_number(object, "bytes_per_second", summary->bytes_per_second);
    json_put_number(object, "flops_per_second", summary->flops_per_second);
}

static void put_result(json_object *object, const Result *result) {
    const Benchmark *before = result->before.benchmark;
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
    json_put_number(object, "stored_ns", before ? before->stored_ns : NAN);
    put_summary(json_put_object(object, "before"), &result->before);
    put_summary(json_put_object(object, "after"), &result->after);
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

char *comparison_json(const Comparison *comparison) {
    json_object *root = json_begin();
    json_put_string(root, "method", comparison->paired ? "paired" : "unpaired");
    json_put_number(root, "margin", comparison->margin);
    json_object_object_add(root, "comparable", json_object_new_boolean(comparison->comparable));
    json_put_number(root, "geometric_mean", comparison->geometric_mean);
    json_put_number(root, "rows_used", comparison->paired ? NAN : (double)comparison->rows_used);
    json_put_number(root, "rows_unread", comparison->rows_unread);
    json_put_warnings(root, comparison->warnings);
    json_object *config = json_put_object(root, "config");
    json_put_config(config, "before", comparison->before);
    json_put_config(config, "after", comparison->after);
    put_differences(root, comparison->differences);
    json_object *results = json_put_array(root, "results");
    for (guint i = 0; i < comparison->results->len; i++)
        put_result(json_append_object(results), &g_array_index(comparison->results, Result, i));
    return json_end(root);
}

static void put_benchmark(json_object *object, const Summary *summary) {
    const Benchmark *benchmark = summary->benchmark;
    json_put_string(object, "name", benchmark->name);
    json_put_string(object, "outcome", phrase_outcome(benchmark->outcome));
    json_put_string(object, "reason", benchmark->reason);
    put_summary(object, summary);
}

char *overview_json(const Overview *overview) {
    json_object *root = json_begin();
    json_put_number(root, "rows_used", overview->record->rows_used);
    json_put_number(root, "rows_unread", overview->record->rows_unread);
    json_put_warnings(root, overview->warnings);
    json_object *sides = json_put_array(root, "sides");
    for (guint i = 0; i < overview->sides->len; i++) {
        const Side *side = record_side(overview->record, i);
        const GArray *summaries = overview->sides->pdata[i];
        json_object *object = json_append_object(sides);
        json_put_string(object, "label", side->label);
        json_put_config(object, "config", side);
        json_object *benchmarks = json_put_array(object, "benchmarks");
        for (guint k = 0; k < summaries->len; k++)
            put_benchmark(json_append_object(benchmarks), &g_array_index(summaries, Summary, k));
    }
    return json_end(root);
}
