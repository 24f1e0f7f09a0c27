/* Errors travel as values. Code branches on an error's kind, never on its message. */
#ifndef LOG_ERROR_H
#define LOG_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_OTHER,
    ERROR_NO_SUCH_CASE,   /* no side knows a case of the suite */
    ERROR_CASE_FAILED,    /* a kernel is wrong, and the job cannot go on without it */
    ERROR_UNNAMED_SOURCE, /* a stored log does not say what source it timed */
    ERROR_LOST_SOURCE,    /* it does, but git lacks that source */
    ERROR_NO_HISTORY,     /* likewise, in an installation, which has no git history */
    ERROR_KINDS
} ErrorKind;

/* Sets the error and returns false. */
bool fail_as(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ERROR_OTHER for NULL, and for a library's error. */
ErrorKind error_kind(const GError *error);

#endif
