/* A suite's values in double quotes, in which "" is a quote. While a line is split, such a value is
 * sealed: spelt so that it holds no capital, space or sign that the suite gives a meaning to. */
#ifndef MEASURE_QUOTED_H
#define MEASURE_QUOTED_H

#include "log/error.h"

/* Appends the value whose opening quote is at `*at`, sealed, and moves to its closing quote. */
bool quoted_seal(GString *words, const char **at, GError **error);

/* The words of a case, with its values as they were written. The caller frees it. */
char *quoted_unseal(const char *words);

#endif
