/* A folder of logs, in the order in which they were recorded. */
#include "log/log.h"

static void log_free(void *data) {
    FolderLog *log = data;
    g_free(log->name);
    record_free(log->record);
    g_free(log->fault);
    if (log->date)
        g_date_time_unref(log->date);
    g_free(log);
}

static FolderLog *read_one(const char *path, const char *name) {
    FolderLog *log = g_new0(FolderLog, 1);
    g_autoptr(GError) error = NULL;
    log->name = g_strdup(name);
    log->record = log_read(path, &error);
    if (log->record && !stored_side(log->record)->benchmarks->len) {
        fail(&error, "it holds no timings");
        record_free(g_steal_pointer(&log->record));
    }
    if (!log->record) {
        log->fault = g_strdup(error->message);
        return log;
    }
    const Side *side = stored_side(log->record);
    const char *date = side_get(side, "date") ?: side_get(side, "datetime");
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    log->date = date ? g_date_time_new_from_iso8601(date, utc) : NULL;
    return log;
}

static int compare_logs(const void *first, const void *second, void *by_date) {
    const FolderLog *one = *(FolderLog *const *)first, *other = *(FolderLog *const *)second;
    int order = 0;
    if (*(bool *)by_date)
        order = one->date && other->date ? g_date_time_compare(one->date, other->date)
                                         : !one->date - !other->date;
    if (order)
        return order;
    g_autofree char *one_name = g_utf8_make_valid(one->name, -1);
    g_autofree char *other_name = g_utf8_make_valid(other->name, -1);
    g_autofree char *one_key = g_utf8_collate_key_for_filename(one_name, -1);
    g_autofree char *other_key = g_utf8_collate_key_for_filename(other_name, -1);
    return strcmp(one_key, other_key);
}

GPtrArray *folder_read(const char *path, bool *by_date, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return NULL;
    GPtrArray *logs = g_ptr_array_new_with_free_func(log_free);
    *by_date = true;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (*name == '.' || !g_file_test(file, G_FILE_TEST_IS_REGULAR))
            continue;
        FolderLog *log = read_one(file, name);
        *by_date &= !log->record || log->date;
        g_ptr_array_add(logs, log);
    }
    g_ptr_array_sort_with_data(logs, compare_logs, by_date);
    return logs;
}
