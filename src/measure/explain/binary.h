/* The symbols and debugging information of one ELF file. Only binary.c knows of libdw. */
#ifndef MEASURE_EXPLAIN_BINARY_H
#define MEASURE_EXPLAIN_BINARY_H

#include "judge/explain/profile.h"

typedef struct Binary Binary;

/* False, saying what to install, in a build without libdw. */
bool binary_check_support(GError **error);

/* `path` is where its separate debugging information is looked for. NULL if it is no ELF file. */
Binary *binary_open(int descriptor, const char *path);
void binary_free(Binary *binary);

/* Gives the site its symbol's bounds and its frames, whose names may be mangled. The last frame has
 * no name where there is no symbol. Only with `detail` are there lines and inlined frames. */
void binary_describe(Binary *binary, Site *site, bool detail);

#endif
