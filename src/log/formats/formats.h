/* The readers of text formats. Each knows one shape of line, and adds what it finds to a draft. */
#ifndef LOG_FORMATS_FORMATS_H
#define LOG_FORMATS_FORMATS_H

#include "log/import/draft.h"
#include "log/import/layout.h"

typedef enum {
    SHAPE_OTHER, /* not this reader's */
    SHAPE_ROW,
    SHAPE_ASIDE, /* part of the table, but no result */
    SHAPE_BAD,   /* it looks like a result, and cannot be read */
} Shape;

/* What a reader knows of a line, and what it makes of it. */
typedef struct {
    const Words *words;
    const Layout *layout; /* from the last header */
    bool in_table;        /* no prose has come since the last header, marker or row */
    Row row;              /* without its name */
    int name_words;
    const char *remark; /* why it is bad; or, of a row, what was guessed */
    bool open_ended;    /* its time has no unit and ends the line, so a cut would not show */
} Candidate;

static inline Shape bad_row(Candidate *candidate, const char *why) {
    candidate->remark = why;
    return SHAPE_BAD;
}

typedef Shape RowReader(Candidate *candidate);
RowReader read_go_row, read_gbench_row, read_unitless_row;

/* Whether the line opens with BM_ or Benchmark and more, as few sentences do. */
bool has_benchmark_name(const Words *words);

/* Each of these returns whether it took the line. */

/* A line of a table whose header names each column. */
bool read_cells(Draft *draft, Layout *layout, const char *line, Tier tier, bool in_table);
/* A result that one of the patterns of `wanted` fits, with the lines that continue it. */
bool read_pattern(Draft *draft, guint64 wanted, const char *line, Role sign, Lines *lines);
/* What `go test` prints around its rows. `running` names the benchmark that has yet to report. */
bool read_go_status(Draft *draft, const Words *words, const char *running, const char *rest);
/* What Google Benchmark prints above its table. `caches` gathers a list of several lines. */
bool read_gbench_context(Draft *draft, const char *line, GString *caches);
/* `key: value`. */
bool read_setting_line(Draft *draft, const char *line);
/* MXNet's ✔ and ✖ features. */
bool read_features(Draft *draft, const char *line);

/* The columns of today's benchstat, one for each file. */
typedef struct {
    int files;
    int picked[2];             /* the old file and the new */
    long edges[MAX_WORDS + 1]; /* where the header's bars stand */
} Benchstat;

/* Each takes a whole line, and the part of it that pasting did not add. The first gives a header
 * that read_header knows, which the caller frees; or NULL if the line is none. The second gives a
 * row for that header, or any other line as it is; or NULL for a row that it has rejected. */
char *benchstat_header(Draft *draft, Benchstat *table, const char *raw, const char *line);
const char *benchstat_row(Draft *draft, const Benchstat *table, const char *raw, const char *line);

/* The patterns that could fit something in this text, as bits. */
guint64 patterns_wanted(const Draft *draft, const char *text);

/* Go leaves the -8 off the name of a benchmark that fails early. Puts it back. */
void complete_go_names(Draft *draft);

/* The key that a label such as "Commit #" stands for, or NULL if it names no setting. */
char *setting_key(const char *label);
/* The value without the words that only repeat its key: "1.6.0" for "mxnet v1.6.0". */
const char *setting_value(const char *key, const char *value);

/* Finds the next feature in the text and moves past it. The caller frees the name. */
char *next_feature(const char **text, bool *on);
/* The text after the ✔ or ✖ that opens this one, or NULL. */
const char *after_mark(const char *text, bool *on);
bool has_features(const char *text);

/* Whether the text is a sheet with two configurations side by side. If it is, it has been read,
 * or the reader's error is set. */
bool read_sheet(Reader *reader, const char *text, bool *succeeded);

/* One number a line. */
bool is_number_list(const char *text);
bool read_number_list(Draft *draft, char *text);

#endif
