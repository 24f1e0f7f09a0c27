/* A log that the command line names. */
#ifndef CLI_OPERAND_H
#define CLI_OPERAND_H

#include "cli/flags.h"
#include "log/log.h"

/* Reads it as --sides and --unit say. `both` tells that it is meant to hold both sides. */
Record *read_operand(const Invocation *call, const char *path, bool both, GError **error);

#endif
