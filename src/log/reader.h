/* What the readers share. Private to src/log/. */
#ifndef LOG_READER_H
#define LOG_READER_H

#include "log/log.h"

typedef struct {
    const char *source; /* the file, as messages name it */
    guint line;         /* the line being read, from 1 */
    Record *record;
    GError **error;
    const LogHints *hints;
    bool loose;        /* a first reading found no two sides, so weaker signs of them count */
    GPtrArray *offers; /* pairs of titles that --sides could be given; NULL if none are wanted */
} Reader;

/* Text that is consumed a line at a time, in place. */
typedef struct {
    char *rest;
    guint number; /* of the line last returned */
} Lines;

/* The next line without its newline, or NULL at the end. */
char *lines_next(Lines *lines);

/* Refuses a line that is too long. */
bool reader_check_length(Reader *reader, const char *line);
/* Sets the error, after the file and line, and returns false. */
bool reader_fail(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a warning about the whole log, after the file and line. */
void reader_warn(Reader *reader, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Sets a key, and warns if the side had another value for it. */
void reader_set(Reader *reader, Side *side, const char *key, const char *value);
/* Counts a row that looks like a result and is not used, and warns of it. */
void reader_reject(Reader *reader, const char *row, const char *why);
/* Counts a row that reports an error, and fails its benchmark. */
void reader_errored(Reader *reader, Benchmark *benchmark, const char *message);
/* Whether `ns` is positive and finite. If not, the row counts as one that reports an error. */
bool reader_check_time(Reader *reader, Benchmark *benchmark, double ns);
/* Counts a row and adds its sample; NULL if its time does not pass that check. */
bool reader_add(Reader *reader, Benchmark *benchmark, double ns, gint64 calls);

/* The start of a text, short enough for a message and free of control bytes. Caller frees. */
char *excerpt(const char *text);

/* Whether the whole word is a number. "nan" and "inf" are numbers. */
bool parse_double(const char *word, double *value);

/* Compiles a constant pattern into `cache` on first use, and matches it. */
bool pattern_matches(GRegex **cache, const char *pattern, const char *text, GMatchInfo **match);
/* The same, and replaces every match; `\1` is a group. The caller frees the result. */
char *pattern_replace(GRegex **cache, const char *pattern, const char *text, const char *with);
/* A named group of a match; "" if it took no part. The caller frees it. */
char *pattern_group(const GMatchInfo *match, const char *name);

#endif
