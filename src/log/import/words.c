#include "log/import/words.h"

#define BLANKS " \t"

void words_split(Words *words, const char *line) {
    words->line = line;
    words->copy = g_strdup(line);
    words->count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(words->copy, BLANKS, &rest); word && words->count < MAX_WORDS;
         word = strtok_r(NULL, BLANKS, &rest))
        words->at[words->count++] = word;
    words->at[words->count] = "";
}

void words_clear(Words *words) {
    g_free(words->copy);
}

size_t words_length(const Words *words, int count) {
    const char *last = words->at[count - 1];
    return (size_t)(last - words->copy) + strlen(last);
}

char *words_text(const Words *words, int first, int end) {
    size_t start = (size_t)(words->at[first] - words->copy);
    return g_strndup(words->line + start, words_length(words, end) - start);
}

bool words_spaced(const Words *words, int index) {
    if (index <= 0 || index >= words->count)
        return false;
    const char *gap = words->line + words_length(words, index);
    return *gap == '\t' || strspn(gap, BLANKS) > 1;
}

int words_symbol(const Words *words) {
    int depth = 0;
    for (int i = 0; i < words->count && !words_spaced(words, i); i++) {
        for (const char *at = words->at[i]; *at; at++)
            depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        if (depth <= 0)
            return i + 1;
    }
    return 1;
}

int words_number(const Words *words, int index, Number *number) {
    if (index >= words->count || !parse_number(words->at[index], false, number))
        return 0;
    if (number->unit_ns > 0)
        return index + 1;
    number->unit_ns = time_unit_ns(words->at[index + 1]);
    return index + (number->unit_ns > 0 ? 2 : 1);
}

int words_rate(const Words *words, int index, bool google, Rates *rates) {
    if (index >= words->count)
        return 0;
    if (parse_rate(words->at[index], google, rates))
        return index + 1;
    const char *unit = words->at[index + 1];
    if (!g_ascii_isalpha(*unit) || strpbrk(unit, "=_0123456789"))
        return 0;
    char both[80];
    g_snprintf(both, sizeof both, "%s %s", words->at[index], unit);
    return parse_rate(both, google, rates) ? index + 2 : 0;
}

void words_rates(const Words *words, int index, bool google, Rates *rates) {
    while (index < words->count) {
        int next = words_rate(words, index, google, rates);
        index = next ? next : index + 1;
    }
}

static bool span_in(const char *word, size_t length, const char *list) {
    for (const char *at = list + 1; *at; at += strcspn(at, " ") + 1)
        if (g_ascii_strncasecmp(at, word, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

bool word_in(const char *word, const char *list) {
    return !strchr(word, ' ') && span_in(word, strlen(word), list);
}

char *plain_words(const char *text) {
    GString *plain = g_string_new(" ");
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (g_unichar_isalnum(character))
            g_string_append_unichar(plain, g_unichar_tolower(character));
        else if (plain->str[plain->len - 1] != ' ')
            g_string_append_c(plain, ' ');
    }
    if (plain->str[plain->len - 1] != ' ')
        g_string_append_c(plain, ' ');
    return g_string_free(plain, FALSE);
}

bool has_word(const char *plain, const char *list) {
    for (const char *at = plain + 1; *at; at += strcspn(at, " ") + 1)
        if (span_in(at, strcspn(at, " "), list))
            return true;
    return false;
}
