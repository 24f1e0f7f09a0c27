#include "log/import/layout.h"

#include "log/import/heading.h"

#define NAME_WORDS " name benchmark benchmarks operator op command test case function kernel "
#define TIME_WORDS " time real wall mean avg average median latency duration forward "
#define ASIDE_WORDS                                                                              \
    " backward min max std stddev error noise p50 p90 p99 mem memory relative delta diff total " \
    "speedup ratio improvement change bytes allocs alloc speed throughput b mb gb items "
enum { MAX_HEADER_BYTES = 1 << 14, MAX_TITLE_BYTES = 32 };

static char *take_cell(const char **line, char delimiter) {
    GString *cell = g_string_new(NULL);
    const char *at = *line + strspn(*line, " ");
    bool quoted = *at == '"' && delimiter != '|';
    for (at += quoted; *at && (quoted || *at != delimiter); at++) {
        /* Older Google Benchmark does not double the quotes inside a name. */
        char next = at[1 + (quoted && *at == '"' ? strspn(at + 1, " ") : 0)];
        if (quoted && *at == '"' && (!next || next == delimiter)) {
            quoted = false;
            continue;
        }
        at += (quoted && at[0] == '"' && at[1] == '"') ||
              (delimiter == '|' && at[0] == '\\' && at[1] && strchr("|_<>*", at[1]));
        g_string_append_c(cell, *at);
    }
    *line = at;
    return g_strstrip(g_string_free(cell, FALSE));
}

static void remove_emphasis(char *cell) {
    size_t length = strlen(cell), marks = strspn(cell, "*`");
    if (marks == 0 || 2 * marks >= length || strspn(cell + length - marks, "*`") != marks)
        return;
    memmove(cell, cell + marks, length - 2 * marks);
    cell[length - 2 * marks] = '\0';
}

char **split_cells(const char *line, char delimiter) {
    GPtrArray *cells = g_ptr_array_new();
    line += delimiter == '|' && *line == '|';
    do {
        char *cell = take_cell(&line, delimiter);
        if (delimiter == '|')
            remove_emphasis(cell);
        g_ptr_array_add(cells, cell);
    } while (*line++ && (*line || delimiter != '|'));
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, FALSE);
}

static double unit_in(const char *plain) {
    g_auto(Words) words = {0};
    words_split(&words, plain);
    for (int i = 0; i < words.count; i++)
        if (time_unit_ns(words.at[i]) > 0)
            return time_unit_ns(words.at[i]);
    return 0;
}

static ColumnKind kind_of(const char *title, const char *plain) {
    static const struct {
        const char *titles;
        ColumnKind kind;
    } exact[] = {
        {"| iterations | iters | iteration |", COLUMN_CALLS},
        {"| time unit | unit | units |", COLUMN_UNIT},
        {"| inputs | input | size | shape |", COLUMN_INPUTS},
        {"| bytes per second |", COLUMN_BYTES},
        {"| items per second |", COLUMN_ITEMS},
        {"| error occurred |", COLUMN_ERROR},
        {"| error message |", COLUMN_MESSAGE},
    };
    g_autofree char *entry = g_strconcat("|", plain, "|", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++)
        if (strstr(exact[i].titles, entry))
            return exact[i].kind;
    if (has_word(plain, ASIDE_WORDS) || strstr(title, "/s") || has_word(plain, " per ops "))
        return COLUMN_OTHER;
    Role role = role_of_text(title);
    if (role != ROLE_NONE)
        return role == ROLE_BEFORE ? COLUMN_BEFORE : COLUMN_AFTER;
    if (has_word(plain, " cpu "))
        return COLUMN_CPU;
    if (has_word(plain, TIME_WORDS) || unit_in(plain) > 0)
        return COLUMN_TIME;
    return has_word(plain, NAME_WORDS) ? COLUMN_NAME : COLUMN_OTHER;
}

static ColumnKind add_column(Layout *layout, const char *title) {
    g_autofree char *plain = plain_words(title);
    ColumnKind kind = kind_of(title, plain);
    layout->count++;
    if (layout->position[kind])
        return kind;
    layout->position[kind] = layout->count;
    layout->unit_ns[kind] = unit_in(plain);
    /* MXNet's tables are in milliseconds, and Google Benchmark's first CSV in nanoseconds. */
    if (layout->unit_ns[kind] == 0 && strstr(title, "avg_time"))
        layout->unit_ns[kind] = 1e6;
    if (layout->unit_ns[kind] == 0 && g_str_equal(title, "real_time"))
        layout->unit_ns[kind] = 1;
    return kind;
}

static bool has_times(Layout *layout) {
    int *position = layout->position;
    if (position[COLUMN_BEFORE] && position[COLUMN_AFTER])
        return true;
    position[COLUMN_BEFORE] = position[COLUMN_AFTER] = 0;
    if (!position[COLUMN_TIME]) {
        position[COLUMN_TIME] = position[COLUMN_CPU];
        layout->unit_ns[COLUMN_TIME] = layout->unit_ns[COLUMN_CPU];
    }
    return position[COLUMN_TIME] > 0;
}

/* Rows and sentences have delimiters too, and words such as "test" and "time" between them. */
static bool could_be_title(const char *text, ColumnKind kind, char delimiter) {
    static GRegex *digit;
    Number number;
    if (parse_number(text, false, &number) ||
        (kind != COLUMN_OTHER && pattern_matches(&digit, "(^|\\s)\\d", text, NULL)))
        return false;
    if (delimiter == '|' || !strchr(text, ' '))
        return true;
    /* "CPU(ns) Iterations" is two titles, so the delimiter is only aligning words. */
    if (kind == COLUMN_CPU && strcasestr(text, " iterations"))
        return false;
    return kind == COLUMN_NAME ? strchr(text, ' ') == strrchr(text, ' ')
                               : delimiter == '\t' || strlen(text) <= MAX_TITLE_BYTES;
}

static bool read_delimited(const char *line, char delimiter, Layout *layout) {
    g_auto(GStrv) titles = split_cells(line, delimiter);
    *layout = (Layout){.seen = true, .delimiter = delimiter};
    for (char **title = titles; *title; title++) {
        bool gap = title > titles + 1 && **title && !*title[-1];
        if (gap || !could_be_title(*title, add_column(layout, *title), delimiter))
            return false;
    }
    if (!layout->position[COLUMN_NAME] && delimiter == '|' && layout->position[COLUMN_OTHER] == 1)
        layout->position[COLUMN_NAME] = 1;
    layout->first_number = layout->position[COLUMN_NAME] + 1;
    return layout->position[COLUMN_NAME] && has_times(layout);
}

/* Whether a word belongs to the title before it, as in "Time (ns)" and "old ns/op". */
static bool continues_title(const Words *words, int index) {
    const char *word = words->at[index], *previous = words->at[index - 1];
    if (*word == '(' || *word == '[')
        return true;
    if (words_spaced(words, index) || !*word || role_of_word(word) != ROLE_NONE)
        return false;
    return role_of_word(previous) != ROLE_NONE ||
           (word_in(previous, " real wall cpu ") && word_in(word, " time "));
}

static bool read_spaced(const Words *words, Layout *layout) {
    *layout = (Layout){.seen = true, .first_number = 1};
    int named = word_in(words->at[0], NAME_WORDS), index = named;
    while (index < words->count) {
        int first = index++;
        if (g_str_equal(words->at[first], "#"))
            continue;
        while (index < words->count && continues_title(words, index))
            index++;
        const char *start = words->line + (words->at[first] - words->copy);
        g_autofree char *title = g_strndup(start, words->line + words_length(words, index) - start);
        Layout extended = *layout;
        ColumnKind kind = add_column(&extended, title);
        if (kind == COLUMN_OTHER || kind == COLUMN_NAME || strpbrk(title, "0123456789:")) {
            index = first;
            break;
        }
        *layout = extended;
    }
    bool aligned = words_spaced(words, 1) || words_spaced(words, 2);
    bool whole = index == words->count, counted = layout->position[COLUMN_CALLS] > 0;
    if (has_times(layout) && (named ? whole || counted || aligned : whole && counted))
        return true;
    *layout = (Layout){.seen = true};
    return named && aligned && words->count > 2 && !strpbrk(words->line, "0123456789");
}

bool read_header(const Words *words, Layout *layout) {
    if (strlen(words->line) > MAX_HEADER_BYTES)
        return false;
    Layout found;
    bool is_header = false;
    for (const char *delimiter = "|\t;,"; *delimiter && !is_header; delimiter++)
        is_header =
            strchr(words->line, *delimiter) && read_delimited(words->line, *delimiter, &found);
    if (!is_header && !read_spaced(words, &found))
        return false;
    *layout = found;
    return true;
}
