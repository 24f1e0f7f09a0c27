/* Which operators a change of source reaches. */
#ifndef SOURCE_TOUCHED_H
#define SOURCE_TOUCHED_H

#include "source/trees.h"

/* Those of the names whose code differs between the trees. An operator's code is the folder of its
 * name or, where there is none, the files that quote its name; and all that those include, with the
 * source beside each header. The caller frees the list, whose names are borrowed. */
GPtrArray *operators_touched(const char *root, const Trees *before, const Trees *after,
                             const GPtrArray *names);

#endif
