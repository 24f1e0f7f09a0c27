/* `abba init` in a project that has its own build system and benchmark. */
#ifndef CLI_INIT_TARGET_H
#define CLI_INIT_TARGET_H

#include "log/error.h"

/* Whether the CMake, Meson or Make files of this directory plainly declare such a target. */
bool is_build_target(const char *name);

/* Builds the target in a copy, to learn where its program lies and whether that times itself, and
 * writes the abba.conf that says so. On an error, it leaves none. */
bool init_for_target(const char *name, GError **error);

#endif
