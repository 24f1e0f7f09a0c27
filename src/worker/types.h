/* The types of a buffer's elements. An element has parts: one number, the two of a complex number,
 * or the bytes of a record. */
#ifndef WORKER_TYPES_H
#define WORKER_TYPES_H

#include <abba.h>
#include <math.h>
#include <stdbool.h>

enum { TYPE_COUNT = ABBA_RECORD + 1 };

typedef struct {
    const char *name;
    const char *numpy; /* the codes that a .npy file may have for it, with spaces between */
    size_t part_size;
    int digits, least_exponent; /* of a float: binary digits, and that of its least normal value */
    bool is_signed;             /* of an integer */
} Type;

extern const Type types[TYPE_COUNT];

static inline bool type_is_float(abba_type type) {
    return types[type].digits;
}

static inline bool type_is_complex(abba_type type) {
    return type == ABBA_C64 || type == ABBA_C128;
}

static inline int64_t element_parts(const abba_buffer *declared) {
    return declared->type == ABBA_RECORD ? declared->record_bytes
                                         : 1 + type_is_complex(declared->type);
}

static inline size_t element_size(const abba_buffer *declared) {
    return (size_t)element_parts(declared) * types[declared->type].part_size;
}

/* A long double holds every part exactly. */
long double type_exact(abba_type type, const void *values, int64_t part);

static inline double type_value(abba_type type, const void *values, int64_t part) {
    return type == ABBA_F32 ? ((const float *)values)[part]
                            : (double)type_exact(type, values, part);
}

void type_set_float(abba_type type, void *values, int64_t part, double value);
/* Keeps the low bits. */
void type_set_integer(abba_type type, void *values, int64_t part, uint64_t bits);

/* The gap between the type's neighbouring values at this finite magnitude. */
double type_ulp(abba_type type, double magnitude);

/* That share of the way from one finite value to another, even if the gap overflows. */
static inline double part_way(double low, double high, double share) {
    return isinf(high - low) ? low * (1 - share) + high * share : low + (high - low) * share;
}

/* The least value of an integer type, and one more than the greatest. */
void type_limits(abba_type type, double *low, double *high);

static inline int operator_parameter_count(const abba_operator *op) {
    int count = 0;
    while (count < ABBA_MAX_PARAMETERS && op->parameters[count].name)
        count++;
    return count;
}

static inline int operator_buffer_count(const abba_operator *op) {
    int count = 0;
    while (count < ABBA_MAX_BUFFERS && op->buffers[count].name)
        count++;
    return count;
}

static inline bool is_read(const abba_buffer *declared) {
    return declared->role == ABBA_INPUT || declared->role == ABBA_IN_PLACE;
}

static inline bool is_result(const abba_buffer *declared) {
    return declared->role == ABBA_OUTPUT || declared->role == ABBA_IN_PLACE;
}

#endif
