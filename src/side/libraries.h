/* The shared libraries that a side's modules link, as the loader would find them for that side
 * alone. The worker needs them to keep two builds of one library apart. */
#ifndef SIDE_LIBRARIES_H
#define SIDE_LIBRARIES_H

#include "side/build.h"
#include "worker/protocol.h"

/* Fills in side->dependencies. Libraries that the build made come before any others of their name.
 */
bool libraries_list(const Build *build, JobSide *side, GError **error);

#endif
