/* The git objects by which a log names the source that it timed. */
#ifndef SOURCE_TREES_H
#define SOURCE_TREES_H

#include "log/record.h"

enum { OBJECT_ID_SIZE = 65 };

/* A checkout has the first two ids, and a user's own project the last two. Empty where unknown. */
typedef struct {
    char kernels[OBJECT_ID_SIZE], include[OBJECT_ID_SIZE];
    char source[OBJECT_ID_SIZE]; /* the whole repository's tree */
    char digest[OBJECT_ID_SIZE]; /* of the files in it that count as a change */
} Trees;

/* The settings in which a log names its trees. Reading fails unless they are object ids. */
bool trees_from_side(const Side *side, Trees *trees);
void trees_to_side(const Trees *trees, Side *side);

/* A short name for the content, fit for a file's name: equal for revisions whose kernels are the
 * same. The caller frees it. */
char *trees_key(const Trees *trees);

/* Sets two of the ids, unless either text is NULL or no id. */
bool trees_set(char *first, const char *first_text, char *second, const char *second_text);

#endif
