/* A report is composed once and comes out as terminal text or as Markdown. All that goes in is
 * literal text. Markdown stays within the size of a GitHub comment: a table or a list that would
 * not fit is cut short, and says so. */
#ifndef REPORT_WRITE_DOCUMENT_H
#define REPORT_WRITE_DOCUMENT_H

#include "report/write/table.h"

#include <stdbool.h>

typedef struct {
    bool markdown;
    GString *out;
    bool in_list;
    gsize list_limit;
    guint items_left_out;
    GString *labels_left_out;
} Document;

Document document_begin(bool markdown);
/* The finished text. The caller frees it. */
char *document_end(Document *document);

void document_heading(Document *document, const char *text);
void document_paragraph(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line that is neither wrapped nor cut, so that the command can be copied. */
void document_command(Document *document, const char *label, const char *command);
/* A table without rows adds nothing. */
void document_table(Document *document, const Table *table);
/* Likewise, but Markdown gives it at most `room` bytes, and the caller says what was left out.
 * Returns how many of the last rows were. */
guint document_table_within(Document *document, const Table *table, gsize room);

/* Adds "label: name: text" to the list in hand, or starts one. Any part may be NULL. */
void document_item(Document *document, const char *label, const char *name, const char *text);
/* Ends the list in hand, so that the next item starts another. */
void document_break(Document *document);

#endif
