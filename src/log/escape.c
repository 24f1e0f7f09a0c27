/* Reversible spellings of any bytes, within what the Go benchmark format allows. */
#include "log/native.h"

#include <stdbool.h>

#define KEY_PREFIX "abba-"

static bool is_escape(const char *text) {
    return text[0] == '%' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
}

static void append_escape(GString *out, char byte) {
    g_string_append_printf(out, "%%%02x", (guchar)byte);
}

/* The length of the character here if it may stand for itself, else 0. */
static gssize plain_length(const char *text) {
    if (g_ascii_isgraph(*text))
        return !is_escape(text);
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character) || !g_unichar_isgraph(character) ||
        g_unichar_isspace(character))
        return 0;
    return g_utf8_next_char(text) - text;
}

static void escape(GString *out, const char *text, bool inner_spaces) {
    if (!*text)
        append_escape(out, '\0');
    for (const char *at = text; *at;) {
        gssize length = *at == ' ' ? inner_spaces && at > text && at[1] : plain_length(at);
        if (length)
            g_string_append_len(out, at, length);
        else
            append_escape(out, *at);
        at += MAX(length, 1);
    }
}

void escape_word(GString *out, const char *text) {
    escape(out, text, false);
}

void escape_phrase(GString *out, const char *text) {
    escape(out, text, true);
}

char *unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        if (is_escape(from)) {
            *to = (char)(g_ascii_xdigit_value(from[1]) * 16 + g_ascii_xdigit_value(from[2]));
            from += 3;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return text;
}

void escape_key(GString *out, const char *key) {
    if (!g_ascii_islower(*key) || g_str_equal(key, "side") || g_str_has_prefix(key, KEY_PREFIX))
        g_string_append(out, KEY_PREFIX);
    bool upper = false;
    for (; *key; key++) {
        if (g_ascii_isalpha(*key) && g_ascii_isupper(*key) != upper) {
            g_string_append_c(out, '^');
            upper = !upper;
        }
        if (g_ascii_isgraph(*key) && !strchr("%^:", *key))
            g_string_append_c(out, g_ascii_tolower(*key));
        else
            append_escape(out, *key);
    }
}

char *unescape_key(char *key) {
    if (g_str_has_prefix(key, KEY_PREFIX))
        key += strlen(KEY_PREFIX);
    char *to = key;
    bool upper = false;
    for (const char *from = key; *from; from++) {
        if (*from == '^')
            upper = !upper;
        else if (upper)
            *to++ = g_ascii_toupper(*from);
        else
            *to++ = *from;
    }
    *to = '\0';
    return unescape(key);
}
