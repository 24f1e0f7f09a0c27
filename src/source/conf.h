/* abba.conf: how a user's own project builds its module. docs/own-code.md has the format. */
#ifndef SOURCE_CONF_H
#define SOURCE_CONF_H

#include "log/record.h"

#define RECIPE_FILE "abba.conf"

/* Paths are relative to the file's directory. */
typedef struct {
    char *build;    /* a shell command */
    char **modules; /* what it makes */
    char **sources; /* what counts as a change, or NULL for everything */
} Recipe;

/* Reads the directory's file. NULL on an error, which names the line. */
Recipe *recipe_read(const char *directory, GError **error);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

/* Refuses a variable, given as K=V, that the command never mentions: it would compare a build with
 * itself. */
bool recipe_check_variables(const Recipe *recipe, char **variables, GError **error);

#endif
