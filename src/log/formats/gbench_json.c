/* Google Benchmark's JSON. */
#include "log/formats/json.h"

static void read_caches(Draft *draft, json_object *caches) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < item_count(caches); i++) {
        json_object *cache = json_object_array_get_idx(caches, i);
        const char *type = text_of(draft, member(cache, "type"));
        g_string_append_printf(text, "%sL%" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT "K",
                               i ? ", " : "", count_of(member(cache, "level")), type ? type : "?",
                               count_of(member(cache, "size")) / 1024);
    }
    if (text->len)
        draft_set(draft, "caches", text->str);
}

void read_gbench_machine(Draft *draft, json_object *context) {
    if (!json_object_is_type(context, json_type_object))
        return;
    json_object_iter entry;
    json_object_object_foreachC(context, entry) {
        set_scalar(draft, entry.key, entry.val);
    }
    read_caches(draft, member(context, "caches"));
}

static void read_statistic(Draft *draft, json_object *result, Row *row) {
    const char *type = text_of(draft, member(result, "run_type"));
    const char *statistic = text_of(draft, member(result, "aggregate_name"));
    const char *name = text_of(draft, member(result, "run_name"));
    if (g_strcmp0(type, "iteration") == 0)
        row->statistic = STATISTIC_NONE;
    if (!statistic || !name)
        return;
    row->name = name;
    row->runs = count_of(member(result, "repetitions"));
    row->statistic = statistic_named(statistic);
}

static bool is_true(json_object *value) {
    if (json_object_is_type(value, json_type_string))
        return g_ascii_strcasecmp(json_object_get_string(value), "true") == 0;
    /* A number of that name is one of the user's counters. */
    return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

/* Returns why the time cannot be read, or NULL. */
static const char *read_time(Draft *draft, json_object *result, Row *row) {
    bool failed = is_true(member(result, "error_occurred"));
    if (failed || is_true(member(result, "skipped"))) {
        const char *said =
            text_of(draft, member(result, failed ? "error_message" : "skip_message"));
        row->outcome = failed ? OUTCOME_FAILED : OUTCOME_SKIPPED;
        row->message = said ? said : "the log gives no reason";
        row->statistic = STATISTIC_NONE;
        return NULL;
    }
    if (!has_member(result, "real_time"))
        return "it has no real_time";
    const char *unit = text_of(draft, member(result, "time_unit"));
    double unit_ns = unit ? time_unit_ns(unit) : !has_member(result, "time_unit");
    if (unit_ns == 0)
        return "its time_unit is unknown";
    json_object *time = member(result, "real_time");
    row->ns = number_of(time) * unit_ns;
    /* Early releases rounded to whole units. */
    row->resolution_ns = json_object_is_type(time, json_type_int) ? unit_ns : 0;
    row->calls = count_of(member(result, "iterations"));
    row->rates.bytes = number_of(member(result, "bytes_per_second"));
    row->rates.items = number_of(member(result, "items_per_second"));
    return NULL;
}

bool read_gbench_result(Draft *draft, json_object *result) {
    if (!has_member(result, "real_time") &&
        (has_member(result, "big_o") || has_member(result, "rms")))
        return true;
    Row row = {.name = text_of(draft, member(result, "name"))
                           ?: text_of(draft, member(result, "run_name")),
               .format = "Google Benchmark's JSON, by real_time and not cpu_time or counters"};
    if (!row.name || !(has_member(result, "real_time") || has_member(result, "cpu_time") ||
                       has_member(result, "error_occurred") || has_member(result, "skipped")))
        return false;
    read_statistic(draft, result, &row);
    const char *fault = read_time(draft, result, &row);
    if (fault)
        reader_reject(draft->reader, row.name, fault);
    else
        draft_add(draft, row);
    return true;
}
