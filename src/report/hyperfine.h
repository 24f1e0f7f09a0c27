/* Commands' samples in the JSON that hyperfine exports, for the scripts that read that. */
#ifndef REPORT_HYPERFINE_H
#define REPORT_HYPERFINE_H

#include "log/record.h"

typedef struct {
    const char *command;
    char **parameters;          /* a name, its value, the next name... */
    const Benchmark *benchmark; /* it is left out if this is NULL, failed or has no samples */
} Exported;

/* The caller frees it. */
char *hyperfine_json(const Exported *commands, guint count);

#endif
