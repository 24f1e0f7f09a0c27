/* The report of a Comparison. */
#ifndef REPORT_COMPARISON_COMPARISON_H
#define REPORT_COMPARISON_COMPARISON_H

#include "judge/gate.h"
#include "report/write/document.h"
#include "report/write/gnuplot.h"
#include "report/write/json.h"

void comparison_document(Document *document, const void *subject);
void comparison_json(json_object *root, const void *subject);

/* Each case's change and interval, against the margin; its times before and after, a mark a sample;
 * and its speed-up against threads, where the sides differ in them. */
Figure *forest_figure(const void *subject);
Figure *distribution_figure(const void *subject);
Figure *threads_figure(const void *subject);

/* The change against one parameter, and over two. NULL where the names show no such sweep. */
Figure *sweep_figure(const void *subject);
Figure *heatmap_figure(const void *subject);

/* What a reviewer or a CI server is told of a subject. It owns nothing. */
typedef struct {
    const void *subject;
    Gate gate;
    const char *command;   /* the shell command that reproduces it */
    const char *templates; /* the plots/ directory */
    const char *follow_up; /* the shell command that explains a slower case, or NULL */
} Review;

/* A page that needs no other file; NULL if its templates cannot be read. The caller frees it. */
char *comparison_page(const Review *review, GError **error);

/* Holds a failure or an error exactly when the status is not 0. The caller frees it. */
char *comparison_junit(const Review *review);

/* Adds both configurations, unless the sides differ only in code: the JSON has every setting. */
void add_configurations(Document *document, const Comparison *comparison);

#endif
