/* What a table's header says about its columns. A column is a measurement only where its title or
 * its unit says so; every other is part of the case's name. */
#ifndef LOG_IMPORT_LAYOUT_H
#define LOG_IMPORT_LAYOUT_H

#include "log/import/draft.h"
#include "log/import/words.h"

typedef enum {
    COLUMN_PARAMETER,
    COLUMN_NAME,
    COLUMN_MEMORY, /* measured or chosen: it joins a name only to tell equal ones apart */
    COLUMN_TIME,   /* or a rate */
    COLUMN_SPREAD,
    COLUMN_RUNS,
    COLUMN_CALLS,
    COLUMN_UNIT,
    COLUMN_ERROR,
    COLUMN_MESSAGE,
    COLUMN_ASIDE, /* a measurement that is not used */
    COLUMN_KINDS
} ColumnKind;

typedef struct {
    const char *title;
    const char *subject; /* the title without its side and unit */
    ColumnKind kind;
    Role role;
    Clock clock;
    Unit unit;
    bool timely;       /* its figures are times, even with no unit */
    const char *above; /* its cell in the last row */
} Column;

typedef struct {
    bool seen;
    char
        delimiter; /* of its cells; ' ' if gaps part them; 0 for the tables of Google's harnesses */
    int count;     /* of its cells, or of the figures that follow a row's name */
    int position[COLUMN_KINDS]; /* the first of each kind, from 1; 0 if there is none */
    int times;                  /* how many columns of times are read */
    bool paired, has_cpu;
    bool named_units; /* a row has had a unit in its name, so the rows have none in common */
    bool arrows;      /* its rows need part_arrows */
    bool repeatable;  /* a tool prints it anew for each run, so that its like is more of the same */
    const char *environment; /* which torch.utils.benchmark names only in its first row */
    double confidence;       /* see Row */
    const char *format;      /* likewise */
    const char *doubt;       /* why its rows are refused */
    Column columns[MAX_WORDS];
} Layout;

/* Whether the line is a header. One that heads a table of something other than times gives a
 * layout with no times. */
bool read_header(Draft *draft, const Words *words, const char *below, Layout *layout);

/* Whether the text's first line is the rule under a Markdown header. */
bool opens_rule(const char *text);

/* A Markdown row with each cell such as "3 → 2 ms" made two. The caller frees it. */
char *part_arrows(const char *line);

/* The trimmed cells of a CSV or Markdown line. The caller frees them with g_strfreev. */
char **split_cells(const char *line, char delimiter);

#endif
