#include "log/read/read.h"
#include "log/log.h"
#include "log/native.h"

Record *log_parse(GString *bytes, const char *source, GError **error) {
    g_autoptr(Record) record = record_new();
    Reader reader = {.source = source, .record = record, .error = error};
    if (!input_clean(&reader, bytes) ||
        !(is_native(bytes->str) ? read_native : read_text)(&reader, bytes->str))
        return NULL;
    Side *side = record_side(record, 0);
    if (!side->label)
        side->label = g_path_get_basename(source);
    return g_steal_pointer(&record);
}

Record *log_read(const char *path, GError **error) {
    g_autofree char *source = g_utf8_make_valid(g_str_equal(path, "-") ? "stdin" : path, -1);
    g_autoptr(GString) bytes = input_load(path, source, error);
    return bytes ? log_parse(bytes, source, error) : NULL;
}
