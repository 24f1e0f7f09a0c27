/* From the text of a case, "operator key=value ...", to its parameters and sizes. */
#ifndef WORKER_CASE_H
#define WORKER_CASE_H

#include "worker/modules.h"

int operator_parameter_count(const abba_operator *op);
int operator_buffer_count(const abba_operator *op);
size_t type_size(abba_type type);

/* Finds the case's operator, or ends the job and gives NULL. */
const abba_operator *case_operator(const Library *library, const char *text);

/* Sets the call's parameters and layout, or fails the job with what is wrong. */
bool case_parse(const abba_operator *op, const char *text, abba_call *call);

/* Sets the layout from the parameters. Returns NULL, or why they are invalid. */
const char *case_describe(const abba_operator *op, abba_call *call);

int64_t case_buffer_bytes(const abba_operator *op, const abba_layout *layout);

/* The index-th of "a,b,c" and its length, or NULL past the last. */
const char *choice_at(const char *choices, int64_t index, int *length);

#endif
