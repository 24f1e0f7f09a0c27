/* What a path's text says of a file. */
#ifndef SOURCE_PATHS_H
#define SOURCE_PATHS_H

#include <glib.h>
#include <stdbool.h>

/* Whether it is the directory or lies below it. Both are canonical. */
bool path_within(const char *path, const char *directory);

/* Canonical, and through every link where the file exists. The caller frees it. */
char *path_real(const char *path);

/* Under /usr or the like, where no project lives. */
bool path_is_system(const char *path);

/* A source is compiled by itself. Code is that, a header, an object or a static library. */
bool path_is_source(const char *path);
bool path_is_code(const char *path);

#endif
