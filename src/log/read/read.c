#include "log/read/read.h"
#include "log/log.h"
#include "log/native.h"

static Record *parse(GString *bytes, Reader reader) {
    g_autoptr(Record) record = reader.record = record_new();
    if (!input_clean(&reader, bytes) ||
        !(is_native(bytes->str) ? read_native : read_text)(&reader, bytes->str))
        return NULL;
    Side *side = record_side(record, 0);
    if (!side->label)
        side->label = g_path_get_basename(reader.source);
    return g_steal_pointer(&record);
}

Record *log_parse(GString *bytes, const char *source, GError **error) {
    return parse(bytes, (Reader){source, .error = error, .hints = &(LogHints){0}});
}

bool log_knows_unit(const char *text) {
    return unit_named(text).ns > 0;
}

Record *log_read_hinted(const char *path, const LogHints *hints, GError **error) {
    g_autofree char *source = g_utf8_make_valid(g_str_equal(path, "-") ? "stdin" : path, -1);
    g_autoptr(GString) bytes = input_load(path, source, error);
    if (!bytes)
        return NULL;
    g_autoptr(GString) copy = hints->both && !is_native(bytes->str)
                                  ? g_string_new_len(bytes->str, (gssize)bytes->len)
                                  : NULL;
    Record *record = parse(bytes, (Reader){source, .error = error, .hints = hints});
    if (!copy || (record && record->sides->len == 2))
        return record;
    g_autoptr(Record) second = parse(copy, (Reader){source, .hints = hints, .loose = true});
    if (!second || second->sides->len != 2)
        return record;
    record_free(record);
    g_clear_error(error);
    return g_steal_pointer(&second);
}

Record *log_read(const char *path, GError **error) {
    return log_read_hinted(path, &(LogHints){0}, error);
}
