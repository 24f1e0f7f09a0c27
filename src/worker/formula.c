#include "worker/formula.h"

#include "worker/types.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const abba_operator *op;
    const int64_t *parameters;
    const char *at;
    bool undefined, only_product;
    Formula formula;
} Reader;

static bool take(Reader *reader, char sign) {
    reader->at += strspn(reader->at, " ");
    bool here = *reader->at == sign;
    reader->at += here;
    reader->only_product &= !here || sign == '*';
    return here;
}

static int64_t give_up(Reader *reader) {
    if (!reader->formula.unread)
        reader->formula.unread = reader->at;
    return 0;
}

static int64_t read_name(Reader *reader) {
    Formula *formula = &reader->formula;
    size_t length = 0;
    while (isalnum((unsigned char)reader->at[length]) || reader->at[length] == '_')
        length++;
    for (int i = 0; i < operator_parameter_count(reader->op); i++) {
        const abba_parameter *parameter = &reader->op->parameters[i];
        if (strncmp(parameter->name, reader->at, length) != 0 || parameter->name[length] ||
            parameter->kind != ABBA_INTEGER)
            continue;
        reader->at += length;
        formula->uses |= 1U << i;
        reader->only_product &= formula->factor_count < ABBA_MAX_PARAMETERS;
        if (reader->only_product)
            formula->factors[formula->factor_count++] = i;
        return reader->parameters[i];
    }
    return give_up(reader);
}

static int64_t read_sum(Reader *reader);

static int64_t read_factor(Reader *reader) {
    if (take(reader, '(')) {
        int64_t value = read_sum(reader);
        return take(reader, ')') ? value : give_up(reader);
    }
    if (!isdigit((unsigned char)*reader->at))
        return read_name(reader);
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(reader->at, &end, 0);
    reader->undefined |= errno != 0;
    reader->only_product = false;
    reader->at = end;
    return value;
}

static int64_t read_product(Reader *reader) {
    for (int64_t value = read_factor(reader);;) {
        if (take(reader, '*')) {
            reader->undefined |= __builtin_mul_overflow(value, read_factor(reader), &value);
        } else if (take(reader, '/')) {
            int64_t divisor = read_factor(reader);
            reader->undefined |= divisor <= 0;
            value /= divisor > 0 ? divisor : 1;
        } else {
            return value;
        }
    }
}

static int64_t read_sum(Reader *reader) {
    for (int64_t value = read_product(reader);;) {
        if (take(reader, '+'))
            reader->undefined |= __builtin_add_overflow(value, read_product(reader), &value);
        else if (take(reader, '-'))
            reader->undefined |= __builtin_sub_overflow(value, read_product(reader), &value);
        else
            return value;
    }
}

Formula formula_read(const abba_operator *op, const char *text, const int64_t *parameters) {
    Reader reader = {op, parameters, text, .only_product = true};
    int64_t value = read_sum(&reader);
    if (*reader.at)
        give_up(&reader);
    reader.formula.value = reader.undefined ? -1 : value;
    reader.formula.factor_count *= reader.only_product;
    return reader.formula;
}
