#include "report/comparison/usage.h"

#include "report/write/escape.h"
#include "report/write/notes.h"

#include <math.h>

static const struct {
    const char *key, *words, *before_key, *after_key;
    Text (*format)(double amount);
} kinds[USAGE_KINDS] = {
    [USAGE_CPU] = {"cpu", "CPU time", "before_ns", "after_ns", format_time},
    [USAGE_MEMORY] = {"memory", "peak memory", "before_bytes", "after_bytes", format_bytes},
};

static const Column columns[] = {
    {"case", COLUMN_NAME},    {"use of", COLUMN_WORDS},  {"before", COLUMN_NUMBER},
    {"after", COLUMN_NUMBER}, {"change", COLUMN_NUMBER}, {"95% interval", COLUMN_NUMBER},
    {"note", COLUMN_WORDS},
};

typedef struct {
    Text cells[G_N_ELEMENTS(columns) - 1];
} Row;

/* False if the result has none of that kind. */
static bool fill_row(Row *row, const Comparison *comparison, const Result *result, UsageKind kind) {
    const Usage *usage = &result->usage[kind];
    *row = (Row){{format_text("%s", kinds[kind].words), kinds[kind].format(usage->before),
                  kinds[kind].format(usage->after), format_change(usage->ratio),
                  format_interval(usage->low, usage->high),
                  note_medians(usage->before, usage->after, usage->ratio, result->margin,
                               comparison->paired)}};
    return isfinite(usage->ratio);
}

void add_usage_table(Document *document, const Comparison *comparison, const GPtrArray *results,
                     const GPtrArray *names) {
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    Row row;
    for (guint i = 0; i < results->len; i++)
        for (UsageKind kind = 0; kind < USAGE_KINDS; kind++)
            if (fill_row(&row, comparison, results->pdata[i], kind))
                TABLE_ADD(table, names->pdata[i], row.cells[0].text, row.cells[1].text,
                          row.cells[2].text, row.cells[3].text, row.cells[4].text,
                          row.cells[5].text);
    document_table(document, table);
}

static const char *class_of(size_t column) {
    return columns[column].kind == COLUMN_NUMBER ? "number" : "name";
}

void page_add_usage(GString *out, const Comparison *comparison, const GPtrArray *results) {
    g_autoptr(GString) rows = g_string_new(NULL);
    Row row;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        for (UsageKind kind = 0; kind < USAGE_KINDS; kind++) {
            if (!fill_row(&row, comparison, result, kind))
                continue;
            markup(rows, "<tr><th scope=\"row\"><code>%s</code></th>", result->name);
            for (size_t k = 0; k < G_N_ELEMENTS(row.cells); k++)
                markup(rows, "<td class=\"%s\">%s</td>", class_of(k + 1), row.cells[k].text);
            markup(rows, "</tr>\n");
        }
    }
    if (!rows->len)
        return;
    markup(out, "<section id=\"usage\">\n<h2>CPU time and memory</h2>\n"
                "<div class=\"wide\"><table>\n<thead><tr>");
    for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
        markup(out, "<th scope=\"col\" class=\"%s\">%s</th>", class_of(k), columns[k].heading);
    g_string_append_printf(out, "</tr></thead>\n<tbody>\n%s</tbody></table></div>\n</section>\n",
                           rows->str);
}

void json_put_usage(json_object *object, const Result *result) {
    for (UsageKind kind = 0; kind < USAGE_KINDS; kind++) {
        const Usage *usage = &result->usage[kind];
        if (!isfinite(usage->ratio))
            continue;
        json_object *member = json_put_object(object, kinds[kind].key);
        json_put_number(member, "ratio", usage->ratio);
        json_put_number(member, "low", usage->low);
        json_put_number(member, "high", usage->high);
        json_put_number(member, kinds[kind].before_key, usage->before);
        json_put_number(member, kinds[kind].after_key, usage->after);
    }
}
