#include "measure/quoted.h"

bool quoted_seal(GString *words, const char **at, GError **error) {
    const char *start = *at, *c = start + 1;
    g_string_append_c(words, '"');
    for (; *c != '"' || c[1] == '"'; c += *c == '"' ? 2 : 1) {
        if (!*c)
            return fail(error, "%s has no closing quote", start);
        if (g_ascii_iscntrl(*c))
            return fail(error, "a value in quotes cannot hold a tab or another control character");
        if (g_ascii_islower(*c) || g_ascii_isdigit(*c))
            g_string_append_c(words, *c);
        else
            g_string_append_printf(words, "%%%02x", (guchar)*c);
    }
    g_string_append_c(words, '"');
    *at = c;
    return !c[1] || strchr(",;#", c[1]) || g_unichar_isspace(g_utf8_get_char(c + 1)) ||
           fail(error, "text follows the closing quote of %.*s; write \"\" for a quote inside",
                (int)(c + 1 - start), start);
}

char *quoted_unseal(const char *words) {
    GString *text = g_string_new(NULL);
    bool inside = false;
    for (const char *c = words; *c; c++) {
        if (inside && *c == '%') {
            char byte = (char)(g_ascii_xdigit_value(c[1]) * 16 + g_ascii_xdigit_value(c[2]));
            g_string_append_len(text, (char[]){byte, byte}, byte == '"' ? 2 : 1);
            c += 2;
            continue;
        }
        if (*c == '"')
            inside = !inside && c > words && c[-1] == '=';
        g_string_append_c(text, *c);
    }
    return g_string_free(text, FALSE);
}
