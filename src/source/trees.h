/* The git objects by which a log names the source that it timed. */
#ifndef SOURCE_TREES_H
#define SOURCE_TREES_H

#include "log/record.h"

enum { OBJECT_ID_SIZE = 65 };

/* In a checkout, the trees of kernels/ and include/. In a user's own project, the whole
 * repository's tree, since a build may reach anywhere in it, and a digest of the files there that
 * count as a change. Empty where unknown. */
typedef struct {
    bool whole;
    char ids[2][OBJECT_ID_SIZE];
} Trees;

/* False, changing nothing, unless both texts are object ids. */
bool trees_set(Trees *trees, bool whole, const char *first, const char *second);

/* The settings in which a log names its trees. */
bool trees_from_side(const Side *side, Trees *trees);
void trees_to_side(const Trees *trees, Side *side);

/* A short name for the content, fit for a file's name: equal for revisions whose kernels are the
 * same. The caller frees it. */
char *trees_key(const Trees *trees);

/* Whether both are known, and name the same kernels. */
bool trees_equal(const Trees *first, const Trees *second);

#endif
