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

Record *read_twice(const GString *bytes, Reader reader) {
    g_autoptr(GString) copy = g_string_new_len(bytes->str, (gssize)bytes->len);
    Record *record =
        parse(copy, (Reader){reader.source, .error = reader.error, .hints = reader.hints});
    if (record && record->sides->len == 2)
        return record;
    g_string_append_len(g_string_truncate(copy, 0), bytes->str, (gssize)bytes->len);
    g_autoptr(Record) second = parse(copy, (Reader){reader.source, .hints = reader.hints,
                                                    .loose = true, .offers = reader.offers});
    if (!second || second->sides->len != 2)
        return record;
    record_free(record);
    g_clear_error(reader.error);
    return g_steal_pointer(&second);
}

Record *log_read_hinted(const char *path, const LogHints *hints, GError **error) {
    g_autofree char *source = g_utf8_make_valid(g_str_equal(path, "-") ? "stdin" : path, -1);
    g_autoptr(GString) bytes = input_load(path, source, error);
    if (!bytes)
        return NULL;
    Reader reader = {source, .error = error, .hints = hints};
    if (!hints->both || is_native(bytes->str))
        return parse(bytes, reader);
    g_autoptr(GPtrArray) offers = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    reader.offers = hints->sides ? NULL : offers;
    return read_twice(bytes, reader) ?: hints->sides ? NULL : follow_offers(bytes, reader);
}

Record *log_read(const char *path, GError **error) {
    return log_read_hinted(path, &(LogHints){0}, error);
}
