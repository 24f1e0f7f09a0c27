/* Users' text, made to stay text wherever it is shown. The caller frees each result. */
#ifndef REPORT_WRITE_ESCAPE_H
#define REPORT_WRITE_ESCAPE_H

#include <glib.h>

/* For a terminal or a figure: control characters, invisible ones that reorder text, and bytes that
 * are not UTF-8 become \xNN or \uNNNN. */
char *literal_plain(const char *text);

/* A Markdown code span that shows exactly the text. */
char *literal_code(const char *text);

/* Markdown prose. A word that could be markup, a link or a mention becomes a code span. */
char *literal_prose(const char *text);

/* One word of a shell command. Text that literal_plain() would change is written as $'...'. */
char *literal_shell(const char *text);

/* Appends HTML or XML from the format, whose only conversion is %s. Each argument may hold any
 * bytes: it goes in as literal_plain() shows it, escaped for an element or a quoted attribute. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* At most `most` characters of valid UTF-8, with … in place of the middle. */
char *clip_middle(const char *text, glong most);
/* The same of any bytes, as literal_plain() shows them. */
char *literal_clipped(const char *text, glong most);

/* How many columns of a terminal valid UTF-8 takes. */
guint text_columns(const char *text);

#endif
