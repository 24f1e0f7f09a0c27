/* Reading git repositories. Nothing here changes one's working tree, index or refs. */
#ifndef SOURCE_GIT_H
#define SOURCE_GIT_H

#include "system/process.h"

/* Runs git in a directory, as program_output does. */
#define GIT(directory, error, ...) GIT_WITH_INDEX(directory, NULL, error, __VA_ARGS__)
#define GIT_WITH_INDEX(directory, index, error, ...)                                           \
    program_output(directory, index,                                                           \
                   (const char *[]){"git", "-c", "core.splitIndex=false", "-c",                \
                                    "core.sparseCheckout=false", "-c", "core.quotePath=false", \
                                    __VA_ARGS__, NULL},                                        \
                   error)

bool git_is_object_id(const char *text);

/* The id of a revision with a suffix such as "^{tree}", or NULL. The caller frees it. */
char *git_resolve(const char *directory, const char *revision, const char *suffix);

/* `repository` is a git directory, or NULL. */
bool git_holds(const char *repository, const char *tree);

/* Writes the files of a tree or a commit into a new directory. Submodules come from where they are
 * checked out under `top`; the others stay empty. */
bool git_extract(const char *repository, const char *top, const char *tree, const char *target,
                 GError **error);

/* Says that a baseline's source is not to be had, and names the ways out. */
bool git_lacks(const char *tree, const char *baseline_command, GError **error);

#endif
