/* The source of a user's own project, whose root is the directory of its abba.conf. A side is the
 * whole repository's tree, since a build may reach anywhere in it. */
#ifndef SOURCE_REPOSITORY_H
#define SOURCE_REPOSITORY_H

#include "source/trees.h"

bool repository_name_revision(const char *root, const char *object, Trees *trees, GError **error);

/* Tracked files as they are now, and untracked ones that are neither ignored nor build products.
 * They go into a private store. */
bool repository_name_working_tree(const char *root, Trees *trees, GError **error);

/* The sources in which the working tree differs from HEAD, a line each. The caller frees it. */
char *repository_changes(const char *root, GError **error);

/* The top of the repository, or the root if there is none. The caller frees it. */
char *repository_top(const char *root);

/* Writes the tree into a new directory. Where a squash or a rebase has lost it, any tree with the
 * same sources serves. */
bool repository_extract(const char *root, const Trees *trees, const char *target, GError **error);

#endif
