/* What a user's build read from outside its copy of the repository: headers, sources, libraries and
 * the tools themselves. Git names none of those, so they decide whether the build may be reused.
 * `place` is the build's directory, which holds the copy. */
#ifndef SIDE_BUILD_INPUTS_H
#define SIDE_BUILD_INPUTS_H

#include "log/record.h"

/* Adds the K=V under which a command's reads are noted. */
void inputs_watch(const char *place, GStrvBuilder *settings);

/* After the command, keeps the state of all that it read. `top` is the work tree, and `home` is
 * abba's own directory. */
bool inputs_keep(const char *place, const char *top, const char *home, GError **error);

/* False too where the reads could not be noted. */
bool inputs_unchanged(const char *place);

/* The code that it read from outside the copy and the system. The caller frees it. */
char **inputs_outside(const char *place);

/* Refuses a build that stands for a revision, and whose code is not the revision's. */
bool inputs_check_revision(const char *place, const char *top, GError **error);

#endif
