/* Small sets of names, for the "known: ..." part of a message. */
#ifndef SYSTEM_NAME_SET_H
#define SYSTEM_NAME_SET_H

#include <glib.h>
#include <stdbool.h>

GPtrArray *names_new(void);
bool names_have(const GPtrArray *names, const char *name);
/* Keeps a copy, in natural order and only once. */
void names_add(GPtrArray *names, const char *name);
/* "a, b, c", or "none". The caller frees it. */
char *names_join(const GPtrArray *names);

#endif
