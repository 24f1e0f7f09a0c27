/* A folder of logs, in the order in which they were recorded. */
#ifndef LOG_READ_FOLDER_H
#define LOG_READ_FOLDER_H

#include "log/record.h"

typedef struct {
    char *name;
    Record *record; /* NULL if it cannot be read */
    char *fault;    /* why not */
    GDateTime *date;
} FolderLog;

/* Of FolderLog: the files in it that are not hidden. They are in the order of their dates if every
 * one that can be read has a date, with the others last; and otherwise of their names, with numbers
 * as numbers. NULL if it is no folder. The caller frees it. */
GPtrArray *folder_read(const char *path, bool *by_date, GError **error);

#endif
