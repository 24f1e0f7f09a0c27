/* Symbolic links in a copy of a revision. */
#ifndef SOURCE_LINKS_H
#define SOURCE_LINKS_H

#include "log/error.h"

/* `copy` stands for the work tree `top`. A link there that leads into the work tree would bring in
 * today's file, so it is pointed at the copy's own. Where the copy is not the `whole` repository, a
 * link to code that it lacks is refused. */
bool links_confine(const char *copy, const char *top, bool whole, GError **error);

#endif
