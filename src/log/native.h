/* The native format, which docs/logs.md describes: what its reader and writer share. */
#ifndef LOG_NATIVE_H
#define LOG_NATIVE_H

#include "log/reader.h"

#include <stddef.h>

#define NATIVE_KEY "abba-format"
#define NATIVE_VERSION 1
#define ROW_PREFIX "Benchmark"

/* The real numbers of a `# case` line. Each is left out where it is unknown. */
typedef struct {
    const char *key;
    size_t offset; /* in a Benchmark */
} CaseField;

static const CaseField case_fields[] = {
    {"items", offsetof(Benchmark, items)},
    {"bytes", offsetof(Benchmark, bytes)},
    {"flops", offsetof(Benchmark, flops)},
    {"stored-ns", offsetof(Benchmark, stored_ns)},
    {"ratio-rounding", offsetof(Benchmark, ratio_rounding)},
    {"accepted", offsetof(Benchmark, accepted)},
    {"margin", offsetof(Benchmark, margin)},
    {"threads", offsetof(Benchmark, threads)},
    {"error", offsetof(Benchmark, error)},
    {"error-share", offsetof(Benchmark, error_share)},
    {"mean-ns", offsetof(Benchmark, aggregate.mean_ns)},
    {"median-ns", offsetof(Benchmark, aggregate.median_ns)},
    {"stddev-ns", offsetof(Benchmark, aggregate.stddev_ns)},
};

bool is_native(const char *text);
bool read_native(Reader *reader, char *text);

/* Appends the text as one word. Blanks and unprintable bytes become %xx; "" becomes %00. */
void escape_word(GString *out, const char *text);
/* The same for text that runs to the end of a line: inner spaces stay. */
void escape_phrase(GString *out, const char *text);
/* Undoes either, in place, and returns its argument. */
char *unescape(char *text);

/* Appends a key in lower case, with ^ at each change of case. One that starts with no lower-case
 * letter, or that the format itself uses, gets the prefix "abba-". */
void escape_key(GString *out, const char *key);
/* Undoes that, in place. The result points into its argument. */
char *unescape_key(char *key);

#endif
