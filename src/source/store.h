/* A project's source as git trees: naming it, and getting it back. What is not committed goes in a
 * private store, so nothing here changes the user's working tree, index or refs. */
#ifndef SOURCE_STORE_H
#define SOURCE_STORE_H

#include "source/trees.h"

bool trees_of_revision(const char *root, const char *revision, Trees *trees, GError **error);

/* Fails, listing the files, unless the working tree's sources are those of HEAD. */
bool trees_of_head(const char *root, Trees *trees, GError **error);

/* Tracked files as they are now, and untracked ones that are neither ignored nor build products. */
bool trees_of_working_tree(const char *root, Trees *trees, GError **error);

/* Names by their content the working tree's files that abba.conf lays over every revision, and the
 * file itself; "" where it lays none. The caller frees it. */
char *overlay_digest(const char *root, GError **error);

/* Writes the trees into a new directory. Where a squash or a rebase has lost them, any with the
 * same sources serve. */
bool store_extract(const char *root, const Trees *trees, const char *target, GError **error);

/* Whether they can be extracted. They may become others with the same sources. */
bool store_recover(const char *root, Trees *trees);

/* What git prints for these words, where it knows every stored tree; NULL if it fails. The words
 * end with "--", and the project's sources follow. The caller frees it. */
char *store_query(const char *root, const char *const *words);

/* The directory that holds a checkout's trees, extracted once. The caller frees it. */
char *store_snapshot(const char *root, const Trees *trees, GError **error);

/* The directory that a whole tree stands for. The caller frees it. */
char *store_top(const char *root);

#endif
