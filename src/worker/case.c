#include "worker/case.h"

#include "worker/answer.h"
#include "worker/data_file.h"
#include "worker/formula.h"
#include "worker/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const abba_operator *case_operator(const Library *library, const char *text) {
    int length = (int)strcspn(text, " ");
    char known[TEXT_SIZE] = "";
    const abba_operator *op;
    for (int i = 0; (op = library_operator_at(library, i)); i++) {
        if (strncasecmp(op->name, text, length) == 0 && !op->name[length])
            return op;
        append(known, sizeof known, "%s%s", i ? ", " : "", op->name);
    }
    answer_fail("unknown operator '%.*s'; known: %s", length, text, known);
    exchange->answer.status = STATUS_UNKNOWN_OPERATOR;
    return NULL;
}

typedef struct {
    const abba_operator *op;
    abba_call *call;
    const char *values[ABBA_MAX_PARAMETERS], *sources[ABBA_MAX_BUFFERS];
    unsigned known; /* the parameters that have their values, one bit each */
    DataShape shapes[ABBA_MAX_BUFFERS];
} Reading;

/* As strsep at a space, unless that is in a quoted value. */
static char *next_word(char **rest) {
    char *word = *rest, *end = word + strcspn(word, "= ");
    if (*end == '=' && *++end == '"')
        while (*end == '"' && strchr(end + 1, '"'))
            end = strchr(end + 1, '"') + 1;
    end += strcspn(end, " ");
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return word;
}

static bool assign(Reading *reading, char *word) {
    const abba_operator *op = reading->op;
    const char *key = strsep(&word, "=");
    char known[TEXT_SIZE] = "", inputs[TEXT_SIZE] = "";
    for (int i = 0; i < operator_parameter_count(op); i++) {
        if (strcasecmp(op->parameters[i].name, key) == 0) {
            reading->values[i] = word;
            return true;
        }
        append(known, sizeof known, "%s%s", i ? ", " : "", op->parameters[i].name);
    }
    for (int i = 0; i < operator_buffer_count(op); i++) {
        if (!is_read(&op->buffers[i]))
            continue;
        if (strcasecmp(op->buffers[i].name, key) == 0) {
            reading->sources[i] = word;
            return true;
        }
        append(inputs, sizeof inputs, "%s%s",
               *inputs ? ", " : "; its inputs: ", op->buffers[i].name);
    }
    return answer_fail("%s has no parameter '%s'; known: %s%s", op->name, key, known, inputs);
}

/* Gives a parameter the value that an input's file implies. */
static bool imply(Reading *reading, int buffer, int index, int64_t value) {
    const abba_parameter *parameter = &reading->op->parameters[index];
    const char *file = reading->call->files[buffer];
    int64_t *own = &reading->call->parameters[index];
    if (reading->known >> index & 1)
        return *own == value ||
               answer_fail("%s has the shape for %s=%" PRId64 ", but the case has %" PRId64, file,
                           parameter->name, value, *own);
    char text[NAME_SIZE];
    snprintf(text, sizeof text, "%" PRId64, value);
    reading->known |= 1U << index;
    if (parameter_parse(parameter, text, own))
        return true;
    append(exchange->answer.reason, TEXT_SIZE, ", and comes from the size of %s", file);
    return false;
}

/* The least value of one parameter at which a buffer is as large as its file. */
static int64_t solve(const Reading *reading, int buffer, int index) {
    int64_t parameters[ABBA_MAX_PARAMETERS], low = 0, high = INT64_MAX;
    memcpy(parameters, reading->call->parameters, sizeof parameters);
    const char *size = reading->op->buffers[buffer].size;
    int64_t elements = reading->shapes[buffer].elements;
    for (int64_t step = 1; low < high; step *= step < INT64_MAX / 4 ? 2 : 1) {
        parameters[index] = low + ((high - low) / 2 < step ? (high - low) / 2 : step);
        if (formula_read(reading->op, size, parameters).value >= elements)
            high = parameters[index];
        else
            low = parameters[index] + 1;
    }
    return low;
}

/* A size that rounds, such as "(n + 7) / 8", fits several values. */
static bool imply_by_count(Reading *reading, int buffer, int index) {
    const abba_parameter *parameter = &reading->op->parameters[index];
    int64_t parameters[ABBA_MAX_PARAMETERS], value = solve(reading, buffer, index);
    if (!imply(reading, buffer, index, value))
        return false;
    memcpy(parameters, reading->call->parameters, sizeof parameters);
    parameters[index] = parameter_round_up(parameter, value + (value < INT64_MAX));
    return (parameter->max && parameters[index] > parameter->max) ||
           formula_read(reading->op, reading->op->buffers[buffer].size, parameters).value !=
               reading->shapes[buffer].elements ||
           answer_fail("%s fits both %s=%" PRId64 " and %s=%" PRId64 ", so the case must say which",
                       reading->call->files[buffer], parameter->name, value, parameter->name,
                       parameters[index]);
}

/* An array's axes give the factors of a size such as "m * k". A count gives one unknown. */
static bool infer(Reading *reading, int buffer, bool by_count) {
    const char *size = reading->op->buffers[buffer].size;
    const DataShape *shape = &reading->shapes[buffer];
    if (!size || !reading->call->files[buffer])
        return true;
    Formula formula = formula_read(reading->op, size, reading->call->parameters);
    unsigned unknown = formula.uses & ~reading->known;
    if (formula.unread)
        return true;
    if (by_count)
        return __builtin_popcount(unknown) != 1 ||
               imply_by_count(reading, buffer, __builtin_ctz(unknown));
    for (int i = 0; formula.factor_count == shape->axis_count && i < shape->axis_count; i++)
        if (!imply(reading, buffer, formula.factors[i], shape->axes[i]))
            return false;
    return true;
}

static bool read_sources(Reading *reading) {
    const abba_operator *op = reading->op;
    abba_call *call = reading->call;
    int count = operator_buffer_count(op);
    for (int i = 0; i < count; i++)
        if (!source_parse(&op->buffers[i], reading->sources[i], &call->patterns[i],
                          &call->files[i]) ||
            (call->files[i] &&
             !data_file_shape(call->files[i], &op->buffers[i], &reading->shapes[i])))
            return false;
    return true;
}

/* One file's count may leave another's with one unknown. */
static bool infer_all(Reading *reading) {
    int count = operator_buffer_count(reading->op);
    for (int i = 0; i < count * (1 + count); i++)
        if (!infer(reading, i % count, i >= count))
            return false;
    return true;
}

/* Those that the case gives, or else the defaults of those that are still unknown. */
static bool read_values(Reading *reading, bool defaults) {
    const abba_operator *op = reading->op;
    for (int i = 0; i < operator_parameter_count(op); i++) {
        if ((reading->known >> i & 1) ||
            !(defaults ? op->parameters[i].default_value : reading->values[i]))
            continue;
        if (!parameter_parse(&op->parameters[i], reading->values[i], &reading->call->parameters[i]))
            return false;
        reading->known |= 1U << i;
    }
    return true;
}

/* A file outranks a default, and a default may leave a file with one unknown. */
static bool read_parameters(Reading *reading) {
    const abba_operator *op = reading->op;
    if (!read_values(reading, false) || !read_sources(reading) || !infer_all(reading) ||
        !read_values(reading, true) || !infer_all(reading))
        return false;
    for (int i = 0; i < operator_parameter_count(op); i++)
        if (!(reading->known >> i & 1))
            return answer_fail("%s needs a value for %s", op->name, op->parameters[i].name);
    return true;
}

bool case_parse(const abba_operator *op, const char *text, abba_call *call) {
    char words[TEXT_SIZE];
    snprintf(words, sizeof words, "%s", text);
    char *rest = words;
    strsep(&rest, " ");
    Reading reading = {.op = op, .call = call};
    while (rest)
        if (!assign(&reading, next_word(&rest)))
            return false;
    if (!read_parameters(&reading) || !answer_require(case_describe(op, call)))
        return false;
    for (int i = 0; i < operator_buffer_count(op); i++)
        if (call->files[i] && reading.shapes[i].elements != call->layout.elements[i])
            return answer_fail("%s has %" PRId64 " elements, but in this case '%s' has %" PRId64,
                               call->files[i], reading.shapes[i].elements, op->buffers[i].name,
                               call->layout.elements[i]);
    return true;
}

static int64_t count_of(const abba_operator *op, const char *formula, const abba_call *call) {
    return formula ? formula_read(op, formula, call->parameters).value : 0;
}

static int64_t elements_of(const abba_operator *op, int buffer, const abba_call *call) {
    const char *size = op->buffers[buffer].size;
    return size && op->size_of && formula_read(op, size, call->parameters).unread
               ? op->size_of(call, buffer)
               : count_of(op, size, call);
}

const char *case_describe(const abba_operator *op, abba_call *call) {
    static char negative[TEXT_SIZE];
    call->layout = (abba_layout){.work = {.items = (double)count_of(op, op->items, call),
                                          .flops = (double)count_of(op, op->flops, call)}};
    for (int i = 0; i < operator_buffer_count(op); i++) {
        const abba_buffer *buffer = &op->buffers[i];
        if (!buffer->size && !op->describe)
            return "the operator has no describe hook";
        if ((call->layout.elements[i] = elements_of(op, i, call)) >= 0)
            continue;
        snprintf(negative, sizeof negative,
                 "the size of '%s', %s, is negative, overflows 64 bits or divides by zero",
                 buffer->name, buffer->size);
        return negative;
    }
    const char *cause = op->describe ? op->describe(call->parameters, &call->layout) : NULL;
    if (!cause && case_buffer_bytes(op, &call->layout) < 0)
        return "its size overflows 64 bits";
    return cause;
}

int64_t case_buffer_bytes(const abba_operator *op, const abba_layout *layout) {
    int64_t total = 0;
    for (int i = 0; i < operator_buffer_count(op); i++) {
        const abba_buffer *buffer = &op->buffers[i];
        int64_t copies = 1 + (buffer->role == ABBA_IN_PLACE);
        int64_t bytes = abba_times(layout->elements[i], copies * (int64_t)element_size(buffer));
        if (bytes < 0 || __builtin_add_overflow(total, bytes, &total))
            return -1;
    }
    return total;
}
