/* Offers a line to each reader of rows, and mends rows that were wrapped. */
#ifndef LOG_READ_ROWS_H
#define LOG_READ_ROWS_H

#include "log/formats/formats.h"
#include "log/read/paste.h"

typedef struct {
    Draft *draft;
    Lines lines;
    Layout layout;
    bool in_table;       /* see Candidate */
    const char *running; /* a Go benchmark whose own output has parted it from its figures */
    const char *guess;   /* the last that was reported */
    guint doubtful_line; /* the last line that would look as it does had the file been cut there */
    bool open_ended;     /* the last row; see Candidate */
} Table;

/* Whether the line was a row, good or bad. May take the lines that continue it. */
bool table_read_row(Table *table, const Pasted *line);

#endif
