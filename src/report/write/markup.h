/* Writing HTML and XML in which users' text stays text. */
#ifndef REPORT_WRITE_MARKUP_H
#define REPORT_WRITE_MARKUP_H

#include <glib.h>

/* Appends the format, whose only conversion is %s. Each argument may hold any bytes: it goes in as
 * literal_plain() shows it, escaped for an element or a quoted attribute. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
