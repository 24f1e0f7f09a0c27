#include "report/overview/overview.h"
#include "report/write/phrases.h"

static void put_benchmark(json_object *object, const Summary *summary) {
    const Benchmark *benchmark = summary->benchmark;
    json_put_string(object, "name", benchmark->name);
    json_put_string(object, "outcome", phrase_outcome(benchmark->outcome));
    json_put_string(object, "reason", benchmark->reason);
    json_put_number(object, "threads", benchmark->threads);
    json_put_summary(object, summary);
}

void overview_json(json_object *root, const void *subject) {
    const Overview *overview = subject;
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
}
