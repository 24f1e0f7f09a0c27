/* The values that a case gives: to a parameter, or to an input as its pattern or its file. */
#ifndef WORKER_VALUES_H
#define WORKER_VALUES_H

#include "worker/protocol.h"

/* Each takes a value as a suite writes it, or NULL for the declared one, and fails the job with
 * what is wrong. Strings last for good. */
bool parameter_parse(const abba_parameter *parameter, const char *text, int64_t *value);
bool source_parse(const abba_buffer *declared, const char *text, abba_pattern *pattern,
                  const char **file);

/* The least integer from `value` up that is a multiple and a power of two where the parameter asks
 * for that; INT64_MAX if there is none. */
int64_t parameter_round_up(const abba_parameter *parameter, int64_t value);

/* The index-th of "a,b,c" and its length, or NULL past the last. */
const char *choice_at(const char *choices, int64_t index, int *length);

#endif
