/* Kernel source as git trees: naming it, and getting it back. Nothing here changes the user's
 * working tree, index or refs. */
#ifndef SOURCE_STORE_H
#define SOURCE_STORE_H

#include "source/trees.h"

bool trees_of_revision(const char *root, const char *revision, Trees *trees, GError **error);

/* Fails, listing the files, unless the working tree's kernels are those of HEAD. */
bool trees_of_head(const char *root, Trees *trees, GError **error);

/* Keeps the working tree's kernels in a private store, committed or not. */
bool trees_of_working_tree(const char *root, Trees *trees, GError **error);

/* The directory that holds kernels/ and include/, extracted once. If neither git nor the working
 * tree has that content, the error names the ways out. The caller frees it. */
char *snapshot_extract(const char *root, const Trees *trees, GError **error);

#endif
