/* Reading git repositories. Nothing here changes one's working tree, index or refs. */
#ifndef SOURCE_GIT_H
#define SOURCE_GIT_H

#include "system/process.h"

/* Runs git in a directory, as tool_output does. `index` is "GIT_INDEX_FILE=PATH" or NULL, and
 * `paths`, which may be NULL, follow the words. */
char *git_output(const char *directory, const char *index, const char *const *words, char **paths,
                 GError **error);
#define GIT_ON(directory, paths, error, ...) \
    git_output(directory, NULL, (const char *[]){__VA_ARGS__, NULL}, paths, error)
#define GIT(directory, error, ...) GIT_ON(directory, NULL, error, __VA_ARGS__)

/* The same, with this text on its standard input. */
char *git_feed(const char *directory, const char *input, const char *const *words, GError **error);

/* Fails, with git's own cause and cure, where there is a repository that git will not read: one
 * that another user owns, for example. Ask this before blaming a name or the clone. */
bool git_check_access(const char *directory, GError **error);

bool git_is_shallow(const char *directory);

/* A commit's text of a file, whose path is relative to the directory; or NULL. The caller frees it.
 */
char *git_file_at(const char *commit, const char *directory, const char *path);

bool git_is_object_id(const char *text);

/* The id of a revision with a suffix such as "^{tree}", or NULL. The caller frees it. */
char *git_resolve(const char *directory, const char *revision, const char *suffix);

/* `repository` is a git directory, or NULL. */
bool git_holds(const char *repository, const char *tree);

/* Writes the files of a tree or a commit into a new directory. Submodules come from where they are
 * checked out under `top`; the others stay empty. */
bool git_extract(const char *repository, const char *top, const char *tree, const char *target,
                 GError **error);

#endif
