/* The project's file of accepted slowdowns, as each side has it. */
#ifndef CLI_ACCEPTANCE_H
#define CLI_ACCEPTANCE_H

#include "judge/accepted.h"
#include "side/side.h"

/* Of Acceptance: the lines that go with the side's code. NULL on an error; a side that is no part
 * of the project has none. */
GArray *acceptance_of_side(const LiveSide *side, GError **error);

/* Likewise for the before side, or with `before` NULL for the stored log. A side that is no part of
 * the project has spent all of `lines`, since none of them is about it. */
GArray *acceptance_spent(const char *root, const LiveSide *before, const Record *stored,
                         GArray *lines, GError **error);

/* Keeps the lines in a side that is about to be stored. */
void acceptance_to_side(const GArray *lines, Side *side);

/* Adds a line to the working tree's file for each case that is slower and not yet excused, and says
 * so. Adds none where a case failed or the run was cut short. */
bool acceptance_add(const char *root, const Comparison *comparison, const char *reason,
                    GError **error);

#endif
