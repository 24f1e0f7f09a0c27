/* The steps of reading a log, from a file's bytes to its rows. */
#ifndef LOG_READ_READ_H
#define LOG_READ_READ_H

#include "log/formats/formats.h"

/* The file's bytes; "-" is standard input. NULL on an error. It stops soon after a NUL byte,
 * which input_clean then reports. */
GString *input_load(const char *path, const char *source, GError **error);

/* Checks that the bytes are UTF-8 text. Then, in place, makes every line end in \n and removes
 * byte-order marks, colour codes, the timestamps of CI logs and the > of quotations. Line numbers
 * do not change. */
bool input_clean(Reader *reader, GString *bytes);

/* Reads any format but the native one. Overwrites the text. */
bool read_text(Reader *reader, char *text);

/* Reads a text that should hold both sides: strictly, and then by weaker signs. */
Record *read_twice(const GString *bytes, Reader reader);
/* Offers the draft's columns, headings and names as titles for --sides. */
void offer_titles(const Draft *draft);
/* Reads a refused text with each of the reader's offers. Returns the record if the titles are those
 * of branches; or else adds to the error the first that works. */
Record *follow_offers(const GString *bytes, Reader reader);

/* A line, with what pasting did to it undone. */
typedef struct {
    const char *whole; /* without indentation or quoting: what a heading is read from */
    const char *body;  /* also without comment marks, bullets and a logger's prefix */
    bool commented;
    Role sign; /* in a diff */
} Pasted;

/* Edits the line in place; the result points into it. */
Pasted undo_paste(char *line);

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
