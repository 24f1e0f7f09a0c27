/* A table that can be written for a terminal or as Markdown. Every cell is literal text. */
#ifndef REPORT_WRITE_TABLE_H
#define REPORT_WRITE_TABLE_H

#include <glib.h>

typedef enum {
    COLUMN_NAME,   /* to the left; code in Markdown */
    COLUMN_WORDS,  /* to the left */
    COLUMN_NUMBER, /* to the right */
} ColumnKind;

typedef struct {
    const char *heading;
    ColumnKind kind;
} Column;

typedef struct Table Table;

/* The columns must outlive the table. One in which every cell is empty is left out. */
Table *table_new(const Column *columns, guint count);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Copies a cell for each column; NULL is an empty cell. */
void table_add_row(Table *table, const char *const *cells);
#define TABLE_ADD(table, ...) table_add_row(table, (const char *[]){__VA_ARGS__})

guint table_rows(const Table *table);

void table_write_text(const Table *table, GString *out);
void table_write_html(const Table *table, GString *out);

/* Stops before the row that would take `out` past `limit` bytes. Returns the rows left out. */
guint table_write_markdown(const Table *table, GString *out, gsize limit);

#endif
