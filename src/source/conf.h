/* abba.conf: how a user's own project builds its module. docs/your-code.md has the format. */
#ifndef SOURCE_CONF_H
#define SOURCE_CONF_H

#include "log/record.h"

#define CONF_FILE "abba.conf"

/* Paths are relative to the file's directory. */
typedef struct {
    char *build;    /* a shell command */
    char **modules; /* what it makes */
    char **sources; /* what counts as a change, or NULL for everything */
} Conf;

/* Reads the directory's file. NULL on an error, which names the line. */
Conf *conf_read(const char *directory, GError **error);
void conf_free(Conf *conf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conf, conf_free)

/* Refuses a variable, given as K=V, that the command never mentions: it would compare a build with
 * itself. */
bool conf_check_variables(const Conf *conf, char **variables, GError **error);

#endif
