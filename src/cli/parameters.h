/* hyperfine's --parameter-list and --parameter-scan. */
#ifndef CLI_PARAMETERS_H
#define CLI_PARAMETERS_H

#include "cli/flags.h"

/* Every combination of the parameters' values, the first parameter's changing fastest. Each is a
 * list of a name, its value, the next name...; with no parameters there is one, which is empty. */
GPtrArray *parameter_sets(const Invocation *call, GError **error);

/* The text with each {NAME} replaced, and nothing replaced twice. It is interned; NULL gives NULL.
 */
const char *with_parameters(const char *text, char **set);

#endif
