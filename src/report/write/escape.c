#include "report/write/escape.h"

#include <stdbool.h>

static bool is_invisible(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR ||
           character == 0xFFFE || character == 0xFFFF;
}

char *literal_plain(const char *text) {
    GString *plain = g_string_new(NULL);
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(character);
        if (!valid || (character < 0x80 && is_invisible(character)))
            g_string_append_printf(plain, "\\x%02x", (guchar)*text);
        else if (is_invisible(character))
            g_string_append_printf(plain, "\\u%04x", character);
        else
            g_string_append_unichar(plain, character);
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
    return g_string_free(plain, FALSE);
}

static void append_code(GString *markdown, const char *text, size_t length) {
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    const char *pad = longest || text[0] == ' ' || text[length - 1] == ' ' ? " " : "";
    g_string_append_printf(markdown, "%s%s%.*s%s%s", fence, pad, (int)length, text, pad, fence);
}

char *literal_code(const char *text) {
    g_autofree char *plain = literal_plain(text);
    GString *markdown = g_string_new(NULL);
    if (*plain)
        append_code(markdown, plain, strlen(plain));
    return g_string_free(markdown, FALSE);
}

/* Backslashes would not do: GitHub finds mentions, issue numbers and emoji after unescaping. */
static bool needs_code(const char *word) {
    const char *colon = strchr(word, ':');
    if (g_str_equal(word, "@") || g_str_equal(word, "<0.001"))
        return false;
    return strpbrk(word, "@#<>&*_~$\\") || strstr(word, "](") || strstr(word, "]:") ||
           strstr(word, "://") || strstr(word, "www.") || (colon && strchr(colon + 1, ':'));
}

static void append_word(GString *markdown, const char *word, bool first) {
    size_t length = strlen(word);
    if (needs_code(word)) {
        size_t core = length - (strchr(",.;:", word[length - 1]) != NULL);
        append_code(markdown, word, core);
        g_string_append(markdown, word + core);
        return;
    }
    /* A first word such as "-" or "1." would open a list. */
    bool marker = first && length && strchr("-+.)", word[length - 1]) &&
                  strspn(word, "-0123456789") >= length - 1;
    for (size_t i = 0; i < length; i++) {
        if (word[i] == '`' || (marker && i == length - 1))
            g_string_append_c(markdown, '\\');
        g_string_append_c(markdown, word[i]);
    }
}

char *literal_prose(const char *text) {
    g_autofree char *plain = literal_plain(text);
    g_auto(GStrv) words = g_strsplit(g_strstrip(plain), " ", -1);
    GString *markdown = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (word != words)
            g_string_append_c(markdown, ' ');
        append_word(markdown, *word, word == words);
    }
    return g_string_free(markdown, FALSE);
}

char *literal_shell(const char *text) {
    static const char safe[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    if (*text && *text != '=' && !text[strspn(text, safe)])
        return g_strdup(text);
    g_autofree char *plain = literal_plain(text);
    if (g_str_equal(plain, text))
        return g_shell_quote(text);
    GString *word = g_string_new("$'");
    for (; *text; text++)
        g_string_append_printf(word, strchr(safe, *text) ? "%c" : "\\%03o", (guchar)*text);
    return g_string_free(g_string_append_c(word, '\''), FALSE);
}

char *clip_middle(const char *text, glong most) {
    glong length = g_utf8_strlen(text, -1), head = most / 2;
    if (length <= most)
        return g_strdup(text);
    return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(text, head) - text), text,
                           g_utf8_offset_to_pointer(text, length - (most - 1 - head)));
}

char *literal_clipped(const char *text, glong most) {
    g_autofree char *plain = literal_plain(text);
    return clip_middle(plain, most);
}

guint text_columns(const char *text) {
    guint columns = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        columns += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return columns;
}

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
