#include "report/write/table.h"

#include "report/write/escape.h"

/* A longer cell is written whole, but does not widen every other row. */
enum { WIDEST_COLUMN = 100 };
/* One huge cell must not cost a Markdown table its other rows. */
enum { LONGEST_MARKDOWN_CELL = 400 };

struct Table {
    const Column *columns;
    guint count, rows;
    guint *widths;    /* of each column's cells; 0 if all are empty */
    GPtrArray *cells; /* row by row, the headings first */
};

Table *table_new(const Column *columns, guint count) {
    Table *table = g_new(Table, 1);
    *table =
        (Table){columns, count, 0, g_new0(guint, count), g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(table->cells, literal_plain(columns[i].heading));
    return table;
}

void table_free(Table *table) {
    g_ptr_array_unref(table->cells);
    g_free(table->widths);
    g_free(table);
}

void table_add_row(Table *table, const char *const *cells) {
    for (guint i = 0; i < table->count; i++) {
        char *cell = literal_plain(cells[i] ? cells[i] : "");
        guint width = *cell ? text_columns(cell) : 0;
        table->widths[i] = MAX(table->widths[i], CLAMP(width, *cell != 0, WIDEST_COLUMN));
        g_ptr_array_add(table->cells, cell);
    }
    table->rows++;
}

guint table_rows(const Table *table) {
    return table->rows;
}

static const char *cell_at(const Table *table, guint row, guint column) {
    return g_ptr_array_index(table->cells, row * table->count + column);
}

void table_write_text(const Table *table, GString *out) {
    for (guint row = 0; row <= table_rows(table); row++) {
        int owed = 0; /* spaces are written only when text follows them */
        for (guint i = 0; i < table->count; i++) {
            if (!table->widths[i])
                continue;
            const char *cell = cell_at(table, row, i);
            guint width = MAX(table->widths[i], text_columns(cell_at(table, 0, i)));
            int slack = MAX((int)width - (int)text_columns(cell), 0);
            int left = table->columns[i].kind == COLUMN_NUMBER ? slack : 0;
            owed += left;
            if (*cell) {
                g_string_append_printf(out, "%*s%s", owed, "", cell);
                owed = 0;
            }
            owed += slack - left + 2;
        }
        g_string_append_c(out, '\n');
    }
}

void table_write_html(const Table *table, GString *out) {
    for (guint row = 0; row <= table_rows(table); row++) {
        markup(out, row ? "<tr>" : "<table>\n<thead><tr>");
        for (guint i = 0; i < table->count; i++) {
            ColumnKind kind = table->columns[i].kind;
            if (table->widths[i])
                markup(out,
                       !row                  ? "<th class=\"%s\">%s</th>"
                       : kind == COLUMN_NAME ? "<td class=\"%s\"><code>%s</code></td>"
                                             : "<td class=\"%s\">%s</td>",
                       kind == COLUMN_NUMBER ? "number" : "words", cell_at(table, row, i));
        }
        markup(out, row ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
    }
    markup(out, "</tbody></table>\n");
}

static void write_markdown_row(const Table *table, guint row, GString *out) {
    for (guint i = 0; i < table->count; i++) {
        if (!table->widths[i])
            continue;
        g_autofree char *cell = clip_middle(cell_at(table, row, i), LONGEST_MARKDOWN_CELL);
        g_autofree char *markdown =
            row && table->columns[i].kind == COLUMN_NAME ? literal_code(cell) : literal_prose(cell);
        g_string_append(out, "| ");
        for (const char *at = markdown; *at; at++) {
            if (*at == '|')
                g_string_append_c(out, '\\');
            g_string_append_c(out, *at);
        }
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
}

guint table_write_markdown(const Table *table, GString *out, gsize limit) {
    write_markdown_row(table, 0, out);
    for (guint i = 0; i < table->count; i++)
        if (table->widths[i])
            g_string_append(out, table->columns[i].kind == COLUMN_NUMBER ? "|--:" : "|:--");
    g_string_append(out, "|\n");
    for (guint row = 1; row <= table_rows(table); row++) {
        gsize length = out->len;
        write_markdown_row(table, row, out);
        if (out->len > limit) {
            g_string_truncate(out, length);
            return table_rows(table) - row + 1;
        }
    }
    return 0;
}
