/* The one path from a command's result to its exit status, its files and its output. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/flags.h"

/* Sets the status, and then saves and prints the command's report of the subject. `samples` is the
 * record of the run that it judges, to be saved with it; or NULL. */
bool deliver(Invocation *call, const void *subject, const Record *samples, GError **error);
/* Likewise, for another kind of report than the command's usual one. */
bool deliver_as(ReportKind kind, Invocation *call, const void *subject, const Record *samples,
                GError **error);

#endif
