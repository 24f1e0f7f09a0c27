#include "report/write/markup.h"

#include "report/write/escape.h"

/* g_markup_printf_escaped() would pass on broken UTF-8, and write control characters as references
 * that XML 1.0 forbids. */
void markup(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *slot; (slot = strchr(format, '%')); format = slot + 2) {
        g_assert(slot[1] == 's');
        g_autofree char *plain = literal_plain(va_arg(arguments, const char *));
        g_autofree char *escaped = g_markup_escape_text(plain, -1);
        g_string_append_len(out, format, slot - format);
        g_string_append(out, escaped);
    }
    va_end(arguments);
    g_string_append(out, format);
}
