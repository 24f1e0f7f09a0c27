/* A sheet of two configurations side by side. Either each has its own labels ("Instance" twice
 * in a row), or they share a column of labels. */
#include "log/formats/formats.h"

typedef struct {
    Reader *reader;
    char delimiter;
    guint starts[3], count; /* the first column of each configuration */
    bool own_labels;
    Side *sides[2];
} Sheet;

static bool is_bare_mark(const char *cell, bool *on) {
    const char *rest = after_mark(cell, on);
    return rest && !*rest;
}

/* What a cell has in common with its counterpart in the other configuration, or NULL. */
static char *identity(const char *cell, bool labels) {
    bool on = false;
    if (labels)
        return has_features(cell) ? NULL : setting_key(cell);
    return is_bare_mark(cell, &on) ? g_strdup("") : next_feature(&cell, &on);
}

static bool find_repeat(Sheet *sheet, char **cells) {
    g_autofree char *first = NULL;
    sheet->count = 0;
    for (guint i = 0; cells[i] && sheet->count < G_N_ELEMENTS(sheet->starts); i++) {
        g_autofree char *own = identity(cells[i], sheet->own_labels);
        if (own && (!first || g_str_equal(first, own)))
            sheet->starts[sheet->count++] = i;
        if (!first)
            first = g_steal_pointer(&own);
    }
    return sheet->count > 1;
}

static bool find_columns(Sheet *sheet, char **lines) {
    for (int labels = 1; labels >= 0; labels--) {
        sheet->own_labels = labels;
        for (const char *delimiter = "\t|;,"; *delimiter; delimiter++) {
            sheet->delimiter = *delimiter;
            for (guint i = 0; lines[i]; i++) {
                g_auto(GStrv) cells = split_cells(lines[i], *delimiter);
                sheet->reader->line = i + 1;
                if (find_repeat(sheet, cells))
                    return true;
            }
        }
    }
    return false;
}

/* Reads one configuration's cells, which run from `first` up to `end`. */
static void read_part(Sheet *sheet, guint side, char **cells, guint first, guint end) {
    guint label = sheet->own_labels ? first : MAX(sheet->starts[0], 1) - 1;
    const char *value = NULL;
    bool on = false, featured = false;
    for (guint i = first; i < end; i++) {
        const char *rest = cells[i];
        for (char *name; (name = next_feature(&rest, &on)); g_free(name))
            reader_set(sheet->reader, sheet->sides[side], name, on ? "on" : "off");
        bool bare = is_bare_mark(cells[i], &on);
        if (bare && i != label && *cells[label])
            reader_set(sheet->reader, sheet->sides[side], cells[label], on ? "on" : "off");
        featured |= bare || rest != cells[i];
        if (!value && i != label && *cells[i])
            value = cells[i];
    }
    g_autofree char *key = value && !featured ? setting_key(cells[label]) : NULL;
    if (key)
        reader_set(sheet->reader, sheet->sides[side], key, setting_value(key, value));
}

static bool says_after_first(const Sheet *sheet, char **cells, guint count) {
    unsigned roles[2] = {0};
    for (guint i = sheet->starts[0]; i < count; i++)
        roles[i >= sheet->starts[1]] |= role_of_text(cells[i]);
    return roles[0] == ROLE_AFTER && roles[1] == ROLE_BEFORE;
}

bool read_sheet(Reader *reader, const char *text, bool *succeeded) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Sheet sheet = {.reader = reader};
    if (!find_columns(&sheet, lines))
        return false;
    *succeeded = sheet.count == 2 ||
                 reader_fail(reader, "the sheet has more than two configurations; keep two");
    guint top = reader->line;
    bool swapped = false;
    for (guint i = 0; i < top; i++) {
        g_auto(GStrv) cells = split_cells(lines[i], sheet.delimiter);
        swapped |= says_after_first(&sheet, cells, g_strv_length(cells));
    }
    sheet.sides[swapped] = record_add_side(reader->record, "before");
    sheet.sides[!swapped] = record_add_side(reader->record, "after");
    for (guint i = 0; lines[i]; i++) {
        g_auto(GStrv) cells = split_cells(lines[i], sheet.delimiter);
        guint count = g_strv_length(cells);
        reader->line = i + 1;
        for (guint k = 0; k < MIN(sheet.starts[0], count); k++)
            if (has_features(cells[k]))
                reader_reject(reader, cells[k], "it lies to the left of both configurations");
        read_part(&sheet, 0, cells, sheet.starts[0], MIN(sheet.starts[1], count));
        read_part(&sheet, 1, cells, sheet.starts[1], count);
    }
    return true;
}
