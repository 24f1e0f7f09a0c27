/* Where in the repository's history a side's source comes from. */
#ifndef SOURCE_ORIGIN_H
#define SOURCE_ORIGIN_H

#include "source/trees.h"

typedef struct {
    char commit[OBJECT_ID_SIZE]; /* empty where unknown */
    const char *uncommitted;     /* "yes" or "no"; NULL where it cannot have such changes */
    bool stand_in; /* a log's own trees are gone, and this commit, its last, serves for them */
} Origin;

Origin origin_of_revision(const char *root, const char *revision);
Origin origin_of_working_tree(const char *root);

/* `stored` is the side of the log at `path`, and `trees` are those that it names. Where a rebase or
 * a squash has lost them, they become those of the commit that last changed the log. */
Origin origin_of_log(const char *root, const char *path, const Side *stored, Trees *trees);

void origin_to_side(const Origin *origin, Side *side);

/* The file, whose path is relative to the root, in the latest commit that changed it and has these
 * sources; or NULL. The caller frees it. */
char *origin_file_beside(const char *root, const Trees *trees, const char *path);

#endif
