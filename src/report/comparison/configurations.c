/* The two sides' configurations, side by side. */
#include "report/comparison/comparison.h"

#include "report/write/escape.h"
#include "report/write/phrases.h"

/* The table stands above the cases, and must leave them most of a comment. */
enum { SHARED_COLUMNS = 36, MARKDOWN_BYTES = 8000 };

static bool is_shown(const Difference *difference) {
    return difference->moves_timings || g_str_equal(difference->key, "variables") ||
           g_str_has_prefix(difference->key, "feature-");
}

/* Two long lists of flags hide their difference, so each run of words that both have becomes …,
 * unless the order is all that differs. */
static char *own_words(const char *value, const char *other) {
    if (!value || !other || MAX(strlen(value), strlen(other)) <= SHARED_COLUMNS || *value != '-')
        return g_strdup(phrase_value(value));
    g_auto(GStrv) words = g_strsplit(value, " ", -1);
    g_auto(GStrv) others = g_strsplit(other, " ", -1);
    bool distinct = false;
    for (char **word = others; *word; word++)
        distinct |= !g_strv_contains((const char **)words, *word);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        bool shared = g_strv_contains((const char **)others, *word);
        distinct |= !shared;
        if (!shared || !g_str_has_suffix(text->str, "…"))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", shared ? "…" : *word);
    }
    return g_strdup(distinct ? text->str : value);
}

static void add_differences(Table *table, const GArray *differences, bool blocking) {
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = &g_array_index(differences, Difference, i);
        if (!is_shown(difference) || is_blocking(difference) != blocking)
            continue;
        g_autofree char *before = own_words(difference->before, difference->after);
        g_autofree char *after = own_words(difference->after, difference->before);
        TABLE_ADD(table, difference->key, before, after, phrase_difference(difference));
    }
}

void add_configurations(Document *document, const Comparison *comparison) {
    static const Column columns[] = {{"setting", COLUMN_NAME},
                                     {"before", COLUMN_NAME},
                                     {"after", COLUMN_NAME},
                                     {"difference", COLUMN_WORDS}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    add_differences(table, comparison->differences, true);
    add_differences(table, comparison->differences, false);
    if (!table_rows(table))
        return;
    for (guint i = 0; i < comparison->agreements->len; i++) {
        const Difference *agreement = &g_array_index(comparison->agreements, Difference, i);
        g_autofree char *value = literal_clipped(agreement->after, SHARED_COLUMNS);
        TABLE_ADD(table, agreement->key, value, value, NULL);
    }
    guint left_out = document_table_within(document, table, MARKDOWN_BYTES);
    if (left_out)
        document_paragraph(document, "… and %s, which the JSON report has.",
                           format_count(left_out, "more setting").text);
    if (!comparison->comparable)
        document_paragraph(document, "If one of these is the experiment, name it with --vary KEY.");
}
