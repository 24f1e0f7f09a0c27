/* abba.conf: how a user's own project builds what is measured. docs/your-code.md has the format. */
#ifndef SOURCE_CONF_H
#define SOURCE_CONF_H

#include "log/record.h"

#define CONF_FILE "abba.conf"

/* What a side is. Each kind has its runner, and all but the first list their own cases. */
typedef enum { SIDE_MODULES, SIDE_PROGRAM, SIDE_COMMAND, SIDE_PYTHON, SIDE_KINDS } SideKind;

/* "a module", "a benchmark program" and so on. */
const char *side_kind_name(SideKind kind);

/* Paths are relative to the file's directory. */
typedef struct {
    SideKind kind;
    char *build;    /* a shell command; only modules must have one */
    char **modules; /* what it makes, or NULL where there is a command in their place */
    char *command;  /* what is run or timed, or the path of the Python benchmarks */
    char **sources; /* what counts as a change, or NULL for everything */
    char **overlay; /* laid from the working tree over every revision, or NULL */
} Conf;

/* Reads the directory's file. NULL on an error, which names the line. */
Conf *conf_read(const char *directory, GError **error);
void conf_free(Conf *conf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conf, conf_free)

/* Whether the build command uses a variable, given as K=V. */
bool conf_mentions(const Conf *conf, const char *variable);

#endif
