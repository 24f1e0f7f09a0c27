/* pytest-benchmark's JSON: a result for each test, with its statistics in seconds. */
#include "log/formats/json.h"

void read_pytest_machine(Draft *draft, json_object *machine_info) {
    static const char *const keys[] = {"node",    "machine",        "system",
                                       "release", "python_version", "python_implementation"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        set_scalar(draft, keys[i], member(machine_info, keys[i]));
    json_object *cpu = member(machine_info, "cpu");
    set_scalar(draft, "cpu", member(cpu, has_member(cpu, "brand_raw") ? "brand_raw" : "brand"));
    set_scalar(draft, "cpus", member(cpu, "count"));
}

bool read_pytest_result(Draft *draft, json_object *result) {
    json_object *statistics = member(result, "stats"), *data = member(statistics, "data");
    Row row = {.name = text_of(draft, member(result, "name")),
               .statistic = STATISTIC_NONE,
               .format = "pytest-benchmark's JSON, by each round's time",
               .calls = count_of(member(statistics, "iterations")),
               .runs = count_of(member(statistics, "rounds"))};
    if (!json_object_is_type(statistics, json_type_object) || !row.name)
        return false;
    /* The full name is the file and the class, and then the name. */
    const char *full = text_of(draft, member(result, "fullname"));
    g_autofree char *place = NULL;
    if (full && g_str_has_suffix(full, row.name) && strlen(full) > strlen(row.name) + 2)
        place = g_strndup(full, strlen(full) - strlen(row.name) - 2);
    row.package = place;
    bool shortened = item_count(data) > 0 && item_count(data) < (size_t)row.runs;
    if (shortened)
        reader_warn(draft->reader, "aggregates",
                    "%s lists %zu times of its %" G_GINT64_FORMAT
                    " rounds, so its statistics are used",
                    row.name, item_count(data), row.runs);
    if (shortened || item_count(data) == 0)
        add_aggregates(draft, row, statistics);
    else
        add_seconds(draft, row, data);
    return true;
}
