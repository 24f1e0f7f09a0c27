/* What pasting does to a line, undone. */
#include "log/read/read.h"

#include "log/import/words.h"

/* The plain form of a character that a web page or a word processor put in, or 0. */
static char plain_form(gunichar character) {
    if (character == 0x2212 /* minus sign */)
        return '-';
    if (g_unichar_isdigit(character))
        return (char)('0' + g_unichar_digit_value(character));
    if (character == 0xff0e /* a point as wide as such digits may be */)
        return '.';
    if (character == 0x2502 || character == 0x2503 /* a box's uprights */)
        return '|';
    return g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR ? ' ' : '\0';
}

static void plain_characters(char *line) {
    char *to = line;
    for (const char *from = line; *from;) {
        const char *next = g_utf8_next_char(from);
        gunichar character = next - from > 1 ? g_utf8_get_char(from) : 0;
        bool thin = character == 0x2009 || character == 0x202f;
        if (thin && to > line && g_ascii_isdigit(to[-1]) && strspn(next, "0123456789") == 3)
            *to++ = '\'';
        else if (character && plain_form(character))
            *to++ = plain_form(character);
        else if (character != 0x200b /* zero-width space */)
            to = (char *)memmove(to, from, (size_t)(next - from)) + (next - from);
        from = next;
    }
    *to = '\0';
}

static void remove_suffixes(char *line) {
    static const char *const suffixes[] = {"</code>", "</pre>", "<br>", "<br/>"};
    size_t length = strlen(line);
    /* A tab may be a sheet's last, empty cell. */
    while (length && strchr(" `", line[length - 1]))
        line[--length] = '\0';
    for (size_t i = G_N_ELEMENTS(suffixes); i-- > 0;)
        if (g_str_has_suffix(line, suffixes[i]))
            line[strlen(line) - strlen(suffixes[i])] = '\0';
}

static size_t logger_length(const char *line) {
    static GRegex *logger;
    g_autoptr(GMatchInfo) match = NULL;
    int length = 0;
    if (strpbrk(line, ":]") &&
        pattern_matches(&logger,
                        "^(\\d+:|DEBUG:|INFO:|\\[ *(INFO|info|stdout|exec) *\\]"
                        "|[IW]\\d{4} [\\d:.]+ +\\d+ [\\w.]+:\\d+\\])[ \\t]+",
                        line, &match))
        g_match_info_fetch_pos(match, 0, NULL, &length);
    return (size_t)length;
}

Pasted undo_paste(char *line) {
    plain_characters(line);
    remove_suffixes(line);
    line += strspn(line, " \t>");
    line += g_str_has_prefix(line, "<pre>") ? strlen("<pre>") : 0;
    line += g_str_has_prefix(line, "<code>") ? strlen("<code>") : 0;
    line += strspn(line, " \t`");
    Pasted pasted = {.whole = line, .commented = *line == '#' || g_str_has_prefix(line, "//")};
    if (pasted.commented) {
        line += strspn(line, "#/");
    } else if ((*line == '-' || *line == '+') && (line[1] == ' ' || g_ascii_isalpha(line[1]))) {
        pasted.sign = *line++ == '-' ? ROLE_BEFORE : ROLE_AFTER;
    } else if (g_str_has_prefix(line, "* ")) {
        line++;
    }
    line += strspn(line, " \t`");
    pasted.body = line + logger_length(line);
    return pasted;
}
