/* nvbench's JSON: each state of a benchmark gives one sample, its mean time. */
#include "log/formats/json.h"

void read_nvbench_machine(Draft *draft, json_object *devices) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < item_count(devices); i++) {
        const char *name = text_of(draft, member(json_object_array_get_idx(devices, i), "name"));
        if (name)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    if (names->len)
        draft_set(draft, "gpu", names->str);
}

static json_object *find_item(json_object *array, const char *key, const char *wanted) {
    for (size_t i = 0; i < item_count(array); i++) {
        json_object *item = json_object_array_get_idx(array, i);
        if (g_strcmp0(json_object_get_string(member(item, key)), wanted) == 0)
            return item;
    }
    return NULL;
}

static json_object *summary(json_object *state, const char *tag) {
    json_object *data = member(find_item(member(state, "summaries"), "tag", tag), "data");
    return member(find_item(data, "name", "value"), "value");
}

static bool read_time(json_object *state, Row *row) {
    static const char *const tags[][3] = {
        {"nv/cold/time/gpu/mean", "nv/cold/sample_size", "nv/cold/time/gpu/stdev/relative"},
        {"nv/batch/time/gpu/mean", "nv/batch/sample_size", ""},
        {"nv/cpu_only/time/cpu/mean", "nv/cpu_only/sample_size",
         "nv/cpu_only/time/cpu/stdev/relative"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        if (!summary(state, tags[i][0]))
            continue;
        row->ns = number_of(summary(state, tags[i][0])) * 1e9;
        row->calls = row->runs = count_of(summary(state, tags[i][1]));
        row->spread = number_of(summary(state, tags[i][2]));
        row->rates.items = number_of(summary(state, "nv/cold/bw/item_rate"));
        row->rates.bytes = number_of(summary(state, "nv/cold/bw/global/bytes_per_second"));
        return true;
    }
    return false;
}

static void read_state(Draft *draft, const char *benchmark, json_object *state) {
    g_autofree char *name = g_strjoin(" ", benchmark, text_of(draft, member(state, "name")), NULL);
    Row row = {.name = name,
               .statistic = STATISTIC_NONE,
               .format = "nvbench's JSON, by each state's mean time"};
    if (json_object_get_boolean(member(state, "is_skipped"))) {
        const char *reason = text_of(draft, member(state, "skip_reason"));
        row.message = reason ? reason : "the log gives no reason";
        /* nvbench reports an exception as a skip. */
        row.outcome =
            g_str_has_prefix(row.message, "Unexpected error") ? OUTCOME_FAILED : OUTCOME_SKIPPED;
    } else if (!read_time(state, &row)) {
        reader_reject(draft->reader, name, "its summaries hold no mean time");
        return;
    }
    draft_add(draft, row);
}

bool read_nvbench_result(Draft *draft, json_object *result) {
    json_object *states = member(result, "states");
    const char *name = item_count(states) ? text_of(draft, member(result, "name")) : NULL;
    for (size_t i = 0; name && i < item_count(states); i++)
        read_state(draft, name, json_object_array_get_idx(states, i));
    return name != NULL;
}
