/* Logs in and out. A log is data: nothing here builds or runs anything. */
#ifndef LOG_LOG_H
#define LOG_LOG_H

#include "log/record.h"

/* Reads a log in any known format; "-" is standard input. NULL on an error, which names the
 * file, the position and the cause. */
Record *log_read(const char *path, GError **error);

/* What the user has said of a log that does not say it itself. */
typedef struct {
    char **sides;     /* the titles of the old side and of the new one, or NULL */
    const char *unit; /* of a table's bare numbers, or NULL */
    bool both;        /* the log is said to hold both sides */
} LogHints;

/* Whether a text names a unit of time or a rate. */
bool log_knows_unit(const char *text);

Record *log_read_hinted(const char *path, const LogHints *hints, GError **error);

/* As log_read, for bytes in memory, which it overwrites. Messages call them `source`. */
Record *log_parse(GString *bytes, const char *source, GError **error);

/* The record in the native format. The caller frees it. */
char *log_format(const Record *record);

/* Writes the native format, replacing the file atomically and durably or not at all. "-" is
 * standard output. */
bool log_write(const Record *record, const char *path, GError **error);

typedef struct {
    char *name;
    Record *record; /* NULL if it cannot be read */
    char *fault;    /* why not */
    GDateTime *date;
} FolderLog;

/* Of FolderLog: a folder's files that are not hidden. They are in the order of their dates if every
 * one that can be read has a date, with the others last; and otherwise of their names, with numbers
 * as numbers. NULL if it is no folder. The caller frees it. */
GPtrArray *folder_read(const char *path, bool *by_date, GError **error);

#endif
