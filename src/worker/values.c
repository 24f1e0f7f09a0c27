#include "worker/values.h"

#include "worker/answer.h"
#include "worker/data_file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In abba_pattern's order, from ABBA_UNIFORM. */
#define PATTERNS "uniform,normal,sorted,few,sparse"

const char *choice_at(const char *choices, int64_t index, int *length) {
    for (; index > 0; index--) {
        choices = strchr(choices, ',');
        if (!choices)
            return NULL;
        choices++;
    }
    choices += strspn(choices, " ");
    *length = (int)strcspn(choices, ",");
    return choices;
}

static bool find_choice(const char *choices, const char *text, int64_t *index) {
    const char *choice;
    int length = 0;
    for (*index = 0; (choice = choice_at(choices, *index, &length)); ++*index)
        if (strncasecmp(choice, text, length) == 0 && !text[length])
            return true;
    return false;
}

int64_t parameter_round_up(const abba_parameter *parameter, int64_t value) {
    int64_t step = parameter->multiple_of > 0 ? parameter->multiple_of : 1;
    if (!parameter->power_of_two) {
        int64_t gap = (step - value % step) % step;
        return __builtin_add_overflow(value, gap, &value) ? INT64_MAX : value;
    }
    for (int power = 0; power < 63; power++)
        if (INT64_C(1) << power >= value && (INT64_C(1) << power) % step == 0)
            return INT64_C(1) << power;
    return INT64_MAX;
}

static bool parse_integer(const abba_parameter *parameter, const char *text, int64_t *value) {
    const char *name = parameter->name;
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || *end || errno)
        return answer_fail("%s takes a whole number of at most 64 bits, not '%s'", name, text);
    if (*value < parameter->min)
        return answer_fail("%s=%s is below the least, %" PRId64, name, text, parameter->min);
    if (parameter->max && *value > parameter->max)
        return answer_fail("%s=%s is above the most, %" PRId64, name, text, parameter->max);
    if (parameter->power_of_two && (*value < 1 || (*value & (*value - 1))))
        return answer_fail("%s=%s is not a power of two", name, text);
    return parameter->multiple_of < 1 || *value % parameter->multiple_of == 0 ||
           answer_fail("%s=%s is not a multiple of %" PRId64, name, text, parameter->multiple_of);
}

static bool parse_real(const abba_parameter *parameter, const char *text, int64_t *value) {
    char *end = NULL;
    double real = strtod(text, &end);
    memcpy(value, &real, sizeof real);
    if (end == text || *end || !isfinite(real))
        return answer_fail("%s takes a finite number, not '%s'", parameter->name, text);
    return (!parameter->low && !parameter->high) ||
           (real >= parameter->low && real <= parameter->high) ||
           answer_fail("%s=%s is not from %g to %g", parameter->name, text, parameter->low,
                       parameter->high);
}

static int by_text(const void *a, const void *b) {
    return strcmp(a, b);
}

static const char *lasting(const char *text) {
    static void *known;
    char *copy = strdup(text), **found = copy ? tsearch(copy, &known, by_text) : NULL;
    if (!found || *found != copy)
        free(copy);
    if (!found)
        answer_fail("out of memory");
    return found ? *found : NULL;
}

static void unquote(const char *text, char *plain) {
    for (text++; *text && (*text != '"' || *++text == '"');)
        *plain++ = *text++;
    *plain = '\0';
}

static const char *find_file(const char *name) {
    const char *directory = *name == '/' ? "" : exchange->job.directory;
    char path[PATH_SIZE + TEXT_SIZE];
    snprintf(path, sizeof path, "%s%s%s", directory, *directory ? "/" : "", name);
    return data_file_exists(path) ? lasting(path) : NULL;
}

/* Without its quotes a value has lost its capitals, and perhaps more. */
static bool parse_string(const abba_parameter *parameter, const char *text, int64_t *value) {
    char plain[TEXT_SIZE];
    if (text && *text != '"')
        return answer_fail("%s takes %s in straight double quotes, as %s=\"...\", not %s",
                           parameter->name, parameter->kind == ABBA_FILE ? "a file's name" : "text",
                           parameter->name, text);
    if (text)
        unquote(text, plain);
    text = text ? plain : parameter->default_value;
    *value = (intptr_t)(parameter->kind == ABBA_FILE ? find_file(text) : lasting(text));
    return *value;
}

bool parameter_parse(const abba_parameter *parameter, const char *text, int64_t *value) {
    if (parameter->kind == ABBA_TEXT || parameter->kind == ABBA_FILE)
        return parse_string(parameter, text, value);
    text = text ? text : parameter->default_value;
    if (parameter->choices)
        return find_choice(parameter->choices, text, value) ||
               answer_fail("unknown %s '%s'; known: %s", parameter->name, text, parameter->choices);
    return (parameter->kind == ABBA_REAL ? parse_real : parse_integer)(parameter, text, value);
}

bool source_parse(const abba_buffer *declared, const char *text, abba_pattern *pattern,
                  const char **file) {
    const char *name = declared->name;
    *pattern = declared->pattern;
    *file = NULL;
    if (text && *text == '"') {
        char plain[TEXT_SIZE];
        unquote(text, plain);
        return (*file = find_file(plain));
    }
    if (declared->pattern == ABBA_FILE_ONLY)
        return answer_fail("%s must come from a file, as %s=\"...\"", name, name);
    if (!text)
        return true;
    int64_t index = 0;
    if (!find_choice(PATTERNS, text, &index))
        return answer_fail("%s takes a file's name in straight double quotes, or one of %s; not %s",
                           name, PATTERNS, text);
    *pattern = (abba_pattern)(ABBA_UNIFORM + index);
    if (*pattern == ABBA_SPARSE && declared->pattern != ABBA_SPARSE &&
        (declared->low > 0 || declared->high < 0 || (declared->low < 0 && !declared->high)))
        return answer_fail("%s cannot be sparse, since its range of %g to below %g has no 0", name,
                           declared->low, declared->high);
    return declared->type != ABBA_RECORD || *pattern == ABBA_UNIFORM ||
           answer_fail("%s holds records, which cannot be %s", name, text);
}
