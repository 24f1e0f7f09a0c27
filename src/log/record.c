#include "log/record.h"

#include <math.h>

static void benchmark_free(void *data) {
    Benchmark *benchmark = data;
    g_free(benchmark->name);
    g_free(benchmark->alias);
    g_free(benchmark->reason);
    g_array_unref(benchmark->samples);
    g_array_unref(benchmark->values);
    g_free(benchmark);
}

static void setting_free(void *data) {
    Setting *setting = data;
    g_free(setting->key);
    g_free(setting->value);
    g_free(setting);
}

static void side_free(void *data) {
    Side *side = data;
    g_free(side->label);
    g_hash_table_unref(side->settings_by_key);
    g_hash_table_unref(side->benchmarks_by_name);
    g_ptr_array_unref(side->config);
    g_ptr_array_unref(side->benchmarks);
    g_free(side);
}

static void warning_free(void *data) {
    Warning *warning = data;
    g_free(warning->kind);
    g_free(warning->benchmark);
    g_free(warning->message);
    g_free(warning);
}

static void placement_free(void *data) {
    g_free(((Placement *)data)->name);
    g_free(data);
}

Record *record_new(void) {
    Record *record = g_new0(Record, 1);
    record->sides = g_ptr_array_new_with_free_func(side_free);
    record->warnings = warnings_new();
    record->roster = g_ptr_array_new_with_free_func(placement_free);
    return record;
}

Record *record_for_run(bool paired) {
    Record *record = record_new();
    record->paired = paired;
    record_add_side(record, "before");
    if (paired)
        record_add_side(record, "after");
    return record;
}

void record_free(Record *record) {
    if (!record)
        return;
    g_ptr_array_unref(record->sides);
    g_ptr_array_unref(record->warnings);
    g_ptr_array_unref(record->roster);
    g_free(record->reading);
    g_free(record);
}

Side *record_add_side(Record *record, const char *label) {
    Side *side = g_new0(Side, 1);
    side->label = g_strdup(label);
    side->config = g_ptr_array_new_with_free_func(setting_free);
    side->benchmarks = g_ptr_array_new_with_free_func(benchmark_free);
    side->settings_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    side->benchmarks_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(record->sides, side);
    return side;
}

Side *record_side(const Record *record, guint index) {
    return g_ptr_array_index(record->sides, index);
}

void record_place(Record *record, const char *name, guint shard) {
    Placement *placement = g_new(Placement, 1);
    *placement = (Placement){g_strdup(name), shard};
    g_ptr_array_add(record->roster, placement);
}

const Placement *record_placement(const Record *record, guint index) {
    return g_ptr_array_index(record->roster, index);
}

Side *stored_side(const Record *stored) {
    return record_side(stored, stored->sides->len - 1);
}

void side_set(Side *side, const char *key, const char *value) {
    Setting *setting = g_hash_table_lookup(side->settings_by_key, key);
    if (!setting) {
        setting = g_new0(Setting, 1);
        setting->key = g_strdup(key);
        g_ptr_array_add(side->config, setting);
        g_hash_table_insert(side->settings_by_key, setting->key, setting);
    }
    char *copy = g_strdup(value);
    g_free(setting->value);
    setting->value = copy;
}

void side_format(Side *side, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    side_set(side, key, value);
}

const char *side_get(const Side *side, const char *key) {
    const Setting *setting = g_hash_table_lookup(side->settings_by_key, key);
    return setting ? setting->value : NULL;
}

Benchmark *side_benchmark(Side *side, const char *name) {
    Benchmark *benchmark = side_find(side, name);
    if (benchmark)
        return benchmark;
    benchmark = g_new(Benchmark, 1);
    *benchmark = (Benchmark){
        .name = g_strdup(name),
        .samples = g_array_new(FALSE, FALSE, sizeof(Sample)),
        .values = g_array_new(FALSE, FALSE, sizeof(Value)),
        .aggregate = {.mean_ns = NAN, .median_ns = NAN, .stddev_ns = NAN},
        .items = NAN,
        .bytes = NAN,
        .flops = NAN,
        .stored_ns = NAN,
        .ratio_rounding = NAN,
        .accepted = NAN,
        .margin = NAN,
        .threads = NAN,
        .error = NAN,
        .error_share = NAN,
    };
    g_ptr_array_add(side->benchmarks, benchmark);
    g_hash_table_insert(side->benchmarks_by_name, benchmark->name, benchmark);
    return benchmark;
}

Benchmark *side_find(const Side *side, const char *name) {
    return g_hash_table_lookup(side->benchmarks_by_name, name);
}

void side_add_copy(Side *side, const Benchmark *original) {
    Benchmark *copy = side_benchmark(side, original->name), blank = *copy;
    *copy = *original;
    copy->name = blank.name;
    copy->alias = g_strdup(original->alias);
    copy->reason = g_strdup(original->reason);
    copy->samples =
        g_array_append_vals(blank.samples, original->samples->data, original->samples->len);
    copy->values = g_array_append_vals(blank.values, original->values->data, original->values->len);
}

double margin_for(const Benchmark *benchmark, double margin) {
    return benchmark && benchmark->margin > 0 ? benchmark->margin : margin;
}

const char *inputs_name(Inputs inputs) {
    static const char *const names[INPUTS_COUNT] = {[INPUTS_INDIFFERENT] = "indifferent",
                                                    [INPUTS_FRESH] = "fresh",
                                                    [INPUTS_PARTLY_FRESH] = "partly-fresh",
                                                    [INPUTS_REPEATED] = "repeated",
                                                    [INPUTS_ONE] = "one"};
    return names[inputs];
}

void benchmark_add(Benchmark *benchmark, double ns, gint64 calls) {
    g_array_append_vals(benchmark->samples, &(Sample){ns, calls, benchmark->values->len, 0}, 1);
}

void benchmark_add_value(Benchmark *benchmark, double number, const char *unit) {
    g_array_append_vals(benchmark->values, &(Value){number, g_intern_string(unit)}, 1);
    g_array_index(benchmark->samples, Sample, benchmark->samples->len - 1).value_count++;
}

const Value *sample_values(const Benchmark *benchmark, guint index, guint *count) {
    const Sample *sample = &g_array_index(benchmark->samples, Sample, index);
    *count = sample->value_count;
    return *count ? &g_array_index(benchmark->values, Value, sample->first_value) : NULL;
}

double sample_value(const Benchmark *benchmark, guint index, const char *unit) {
    guint count = 0;
    const Value *values = sample_values(benchmark, index, &count);
    for (guint i = 0; i < count; i++)
        if (g_str_equal(values[i].unit, unit))
            return values[i].number;
    return NAN;
}

void benchmark_end(Benchmark *benchmark, Outcome outcome, const char *reason) {
    if (benchmark->outcome == OUTCOME_FAILED)
        return;
    benchmark->outcome = outcome;
    g_free(benchmark->reason);
    benchmark->reason = g_strdup(reason);
}

GPtrArray *warnings_new(void) {
    return g_ptr_array_new_with_free_func(warning_free);
}

void warnings_add(GPtrArray *warnings, const char *kind, const char *benchmark, const char *format,
                  ...) {
    Warning *warning = g_new(Warning, 1);
    va_list arguments;
    va_start(arguments, format);
    *warning = (Warning){g_strdup(kind), g_strdup(benchmark), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(warnings, warning);
}

bool warnings_have(const GPtrArray *warnings, const char *kind) {
    for (guint i = 0; i < warnings->len; i++)
        if (g_str_equal(((const Warning *)warnings->pdata[i])->kind, kind))
            return true;
    return false;
}

void warnings_merge(GPtrArray *warnings, const GPtrArray *more, const char *prefix) {
    guint had = warnings->len;
    for (guint i = 0; i < more->len; i++) {
        const Warning *new = more->pdata[i];
        bool known = false;
        for (guint k = 0; k < had && !known; k++) {
            const Warning *old = warnings->pdata[k];
            known = g_str_equal(old->kind, new->kind) && !g_strcmp0(old->benchmark, new->benchmark);
        }
        if (!known)
            warnings_add(warnings, new->kind, new->benchmark, "%s%s", prefix, new->message);
    }
}
