/* What pasting does to a line, undone. */
#ifndef LOG_READ_PASTE_H
#define LOG_READ_PASTE_H

#include "log/import/draft.h"

typedef struct {
    const char *whole; /* without indentation or quoting: what a heading is read from */
    const char *body;  /* also without comment marks, bullets and a logger's prefix */
    bool commented;
    Role sign; /* in a diff */
} Pasted;

/* Edits the line in place; the result points into it. */
Pasted undo_paste(char *line);

#endif
