#include "cli/operand.h"

static bool check_hints(const LogHints *hints, GError **error) {
    char **sides = hints->sides;
    if (sides && (g_strv_length(sides) != 2 || !*g_strstrip(sides[0]) || !*g_strstrip(sides[1]) ||
                  g_ascii_strcasecmp(sides[0], sides[1]) == 0))
        return fail(error, "--sides takes two different titles, as in --sides v1.2,v1.3");
    return !hints->unit || log_knows_unit(hints->unit) ||
           fail(error, "--unit takes a time such as ms, or a rate such as ops/s, not '%s'",
                hints->unit);
}

Record *read_operand(const Invocation *call, const char *path, bool both, GError **error) {
    const char *titles = flag_text(call, "sides");
    g_autofree char *valid = titles ? g_utf8_make_valid(titles, -1) : NULL;
    g_auto(GStrv) sides = valid ? g_strsplit(valid, ",", -1) : NULL;
    LogHints hints = {sides, flag_text(call, "unit"), both || sides};
    g_autoptr(Record) record =
        check_hints(&hints, error) ? log_read_hinted(path, &hints, error) : NULL;
    if (record && sides && record->sides->len != 2) {
        fail(error, "%s: --sides: no two headings, columns or rows have the titles '%s' and '%s'",
             path, sides[0], sides[1]);
        return NULL;
    }
    return g_steal_pointer(&record);
}
