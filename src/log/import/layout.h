/* What a table's header says about its columns. */
#ifndef LOG_IMPORT_LAYOUT_H
#define LOG_IMPORT_LAYOUT_H

#include "log/import/words.h"

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_INPUTS,
    COLUMN_TIME,
    COLUMN_CPU,
    COLUMN_BEFORE,
    COLUMN_AFTER,
    COLUMN_UNIT,
    COLUMN_CALLS,
    COLUMN_BYTES,
    COLUMN_ITEMS,
    COLUMN_ERROR,
    COLUMN_MESSAGE,
    COLUMN_KINDS
} ColumnKind;

typedef struct {
    bool seen;
    char delimiter;               /* of its cells; 0 if blanks part them */
    int count;                    /* of its cells, or of the figures that follow a row's name */
    int position[COLUMN_KINDS];   /* among those, from 1; 0 if there is no such column */
    double unit_ns[COLUMN_KINDS]; /* 0 if the header gives none */
    int first_number;             /* the position that follows the name */
} Layout;

/* Whether the line is a header. One that heads a table of something other than times gives a
 * layout with no columns. */
bool read_header(const Words *words, Layout *layout);

/* The trimmed cells of a CSV or Markdown line. The caller frees them with g_strfreev. */
char **split_cells(const char *line, char delimiter);

#endif
