/* The parts that web pages share. plots/report.css styles them, and plots/report.js sorts and
 * filters the table of cases. */
#ifndef REPORT_WRITE_PAGE_H
#define REPORT_WRITE_PAGE_H

#include "report/write/gnuplot.h"
#include "report/write/numbers.h"

/* All up to <body>; NULL if the templates cannot be read. */
GString *page_begin(const char *templates, const char *headline, GError **error);
/* Closes <main> and the rest. The caller frees the text. */
char *page_end(GString *out);

void page_add_warnings(GString *out, const GPtrArray *all);

/* Takes the figure. Adds nothing if it is NULL or gnuplot cannot draw it. One that would push the
 * table off the screen starts folded. */
void page_add_figure(GString *out, Figure *figure, const char *templates, const char *words);

/* The section of cases, in this order. A chip filters the rows of its class. */
void page_begin_cases(GString *out, const char *title);
void page_add_chip(GString *out, const char *class, guint count);
void page_begin_table(GString *out);
void page_end_table(GString *out);

/* The heading of a column that sorts. */
void page_add_heading(GString *out, const char *class, const char *text);
/* A cell that sorts by its key. One without a text goes last. */
void page_add_number(GString *out, double key, Text text, Text note);
/* Small print inside a cell, unless the text is NULL or empty. */
void page_add_note(GString *out, const char *prefix, const char *text);
/* A name that wraps between its parts, and not inside a number. */
void page_add_parts(GString *out, const char *name);

#endif
