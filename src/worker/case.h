/* From the text of a case, "operator key=value ...", to its parameters and sizes. */
#ifndef WORKER_CASE_H
#define WORKER_CASE_H

#include "worker/modules.h"
#include "worker/types.h"

/* Finds the case's operator, or ends the job and gives NULL. */
const abba_operator *case_operator(const Library *library, const char *text);

/* Sets the call's parameters, sources and layout, or fails the job with what is wrong. */
bool case_parse(const abba_operator *op, const char *text, abba_call *call);

/* Sets the layout from the parameters. Returns NULL, or why they are invalid. */
const char *case_describe(const abba_operator *op, abba_call *call);

/* With the second copy that an in-place buffer has; -1 if that overflows. */
int64_t case_buffer_bytes(const abba_operator *op, const abba_layout *layout);

#endif
