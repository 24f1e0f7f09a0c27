/* Reads values from a JSON report. */
#ifndef TESTS_CUDA_REPORT_H
#define TESTS_CUDA_REPORT_H

#include "support/test.h"

#include <json.h>

/* As text. The caller frees it. */
static inline char *field(const Run *run, const char *pointer) {
    json_object *report = json_tokener_parse(run->out), *value = NULL;
    if (!report || json_pointer_get(report, pointer, &value) != 0)
        fail_msg("no %s in: %s%s", pointer, run->out, run->err);
    char *text = g_strdup(value ? json_object_get_string(value) : "null");
    json_object_put(report);
    return text;
}

static inline void assert_field(const Run *run, const char *pointer, const char *part) {
    g_autofree char *text = field(run, pointer);
    assert_contains(text, part);
}

static inline void assert_near(const Run *run, const char *pointer, double expected, double share) {
    g_autofree char *text = field(run, pointer);
    assert_close(g_ascii_strtod(text, NULL), expected, expected * share);
}

static inline void assert_number(const Run *run, const char *pointer, double expected) {
    assert_near(run, pointer, expected, 1e-6);
}

#endif
