/* Suites: text files that list cases. docs/commands.md has the format. */
#ifndef MEASURE_SUITE_H
#define MEASURE_SUITE_H

#include "log/filter.h"

enum { SUITE_MAX_BYTES = 1 << 20, SUITE_MAX_CASES = 10000 };

typedef struct {
    char *name;  /* operator/key=value/... */
    char *text;  /* operator key=value ... */
    char *alias; /* or NULL */
    guint line;
    int threads;   /* its line's own, or 0; the name then ends in /threads=N */
    double margin; /* its line's own, or 0 */
} Case;

typedef struct {
    char *path;
    char *name;       /* the file's name, less any .suite */
    GPtrArray *cases; /* of Case */
    double budget;    /* seconds for all its cases */
} Suite;

/* Each gives NULL on an error, which names the file and the line. */
Suite *suite_parse(const char *text, gsize length, const char *path, GError **error);
/* Opens a file, or else a name under root/suites/; NAME also finds NAME.suite there, here or in
 * the root. */
Suite *suite_open(const char *name, const char *root, GError **error);

void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* The cases that the filter takes, borrowed. None is an error. */
GPtrArray *suite_select(const Suite *suite, const Filter *filter, GError **error);

/* What a record calls the case on a device. The caller frees it. */
char *case_name(const Case *item, const char *device);

#endif
