/* Holds a side's build variables to those that its rules know. Make would accept any name, and a
 * misspelt one would quietly compare a build with itself. */
#ifndef SIDE_VARIABLES_H
#define SIDE_VARIABLES_H

#include "log/record.h"

/* `variables` are K=V, or NULL. Known are the names on the `VARIABLES =` and `+=` lines of the
 * directory's kernels/build.mk and its fragments; with no such line, every name that they use. */
bool variables_check(const char *directory, char **variables, GError **error);

#endif
