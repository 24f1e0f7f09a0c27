#include "worker/special.h"

#include "worker/case.h"

#include <math.h>
#include <stdlib.h>

/* An integer with a range, or from the operator's own hook, may well be an index. */
static bool may_hold_anything(const abba_operator *op, const abba_buffer *declared) {
    return type_is_float(declared->type) || (!declared->low && !declared->high && !op->fill);
}

unsigned special_domain(const Job *job, const abba_operator *op, const abba_call *call,
                        int buffer) {
    const abba_buffer *declared = &op->buffers[buffer];
    if (!is_read(declared) || declared->type == ABBA_RECORD || declared->type == ABBA_BOOL ||
        call->files[buffer])
        return 0;
    unsigned domain = declared->domain, any_declared = 0;
    for (int i = 0; i < operator_buffer_count(op); i++)
        any_declared |= op->buffers[i].domain;
    if (job->values_named)
        domain = job->values &
                 (!any_declared && may_hold_anything(op, declared) ? ABBA_ANY_VALUE : domain);
    return type_is_float(declared->type) ? domain : domain & (ABBA_SIGNED_ZEROS | ABBA_EXTREMES);
}

/* One of the set's bits. */
static unsigned choose_kind(unsigned kinds, uint64_t bits) {
    for (uint64_t skipped = bits % (uint64_t)__builtin_popcount(kinds); skipped > 0; skipped--)
        kinds &= kinds - 1;
    return kinds & -kinds;
}

static double magnitude_of(const Type *type, unsigned kind, uint64_t bits) {
    uint64_t steps = (UINT64_C(1) << (type->digits - 1)) - 1;
    switch (kind) {
    case ABBA_SUBNORMALS:
        /* The least, the greatest, or any. */
        steps = bits % 4 == 0 ? 1 : bits % 4 == 1 ? steps : 1 + (bits >> 2) % steps;
        return ldexp((double)steps, type->least_exponent + 1 - type->digits);
    case ABBA_INFINITIES:
        return INFINITY;
    case ABBA_NANS:
        return NAN;
    case ABBA_EXTREMES:
        return ldexp(2 - ldexp(1, 1 - type->digits), 1 - type->least_exponent);
    default:
        return 0;
    }
}

/* The seeded value rides on one that is large enough to leave it half of its digits. The signs
 * alternate, are random, or are all alike, which is what cancels in a variance. */
static double cancelling(const abba_buffer *declared, double seeded, int64_t part, uint64_t manner,
                         bool coin) {
    const Type *type = &types[declared->type];
    double scale = fmax(fabs(declared->low), fabs(declared->high));
    double large =
        fmin(ldexp(scale ? scale : 1, type->digits / 2), magnitude_of(type, ABBA_EXTREMES, 0) / 2);
    bool negative = manner % 3 == 0 ? part % 2 == 1 : manner % 3 == 1 ? coin : manner / 3 % 2 == 1;
    return (negative ? -large : large) + fmin(fmax(seeded, -large), large);
}

static uint64_t extreme_integer(const Type *type, uint64_t bits) {
    uint64_t least = type->is_signed ? UINT64_C(1) << (8 * type->part_size - 1) : 0;
    /* They wrap: the greatest but one, the greatest twice, the least twice, the least but one. */
    static const int offsets[] = {-2, -1, -1, 0, 0, 1};
    return least + (uint64_t)(int64_t)offsets[bits % 6];
}

static void set_special(const abba_buffer *declared, void *values, int64_t part, unsigned kinds,
                        uint64_t seed) {
    abba_type type = declared->type;
    uint64_t bits = abba_random(seed, (uint64_t)part);
    unsigned kind = choose_kind(kinds, abba_random(bits, 0));
    bool negative = bits >> 63;
    if (!type_is_float(type))
        type_set_integer(type, values, part,
                         kind == ABBA_EXTREMES ? extreme_integer(&types[type], bits) : 0);
    else if (kind == ABBA_CANCELLATION)
        type_set_float(type, values, part,
                       cancelling(declared, type_value(type, values, part), part, seed, negative));
    else
        type_set_float(type, values, part,
                       copysign(magnitude_of(&types[type], kind, bits), negative ? -1 : 1));
}

/* A round number in the input's range. */
static void make_plain(const abba_buffer *declared, void *values, int64_t parts) {
    bool is_float = type_is_float(declared->type), ranged = declared->low || declared->high;
    long double plain = !ranged                                    ? (is_float ? 0.5 : 1)
                        : declared->low <= 1 && 1 < declared->high ? 1
                        : is_float && declared->low <= 0.5 && 0.5 < declared->high
                            ? 0.5
                            : type_exact(declared->type, values, 0);
    for (int64_t part = 0; part < parts; part++)
        if (is_float)
            type_set_float(declared->type, values, part, (double)plain);
        else
            type_set_integer(declared->type, values, part,
                             plain < 0 ? (uint64_t)(int64_t)plain : (uint64_t)plain);
}

/* NaNs go last. */
static int ascending(const void *first, const void *second, void *type) {
    long double a = type_exact(*(abba_type *)type, first, 0),
                b = type_exact(*(abba_type *)type, second, 0);
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

/* A lone value is often at an end, where loops begin and finish. */
static bool is_chosen(const Draw *draw, uint64_t seed, int64_t part, int64_t parts) {
    if (draw->one_in)
        return abba_random(~seed, (uint64_t)part) % draw->one_in == 0;
    return part == (seed % 4 == 0   ? 0
                    : seed % 4 == 1 ? parts - 1
                                    : (int64_t)(seed / 4 % (uint64_t)parts));
}

void special_spread(const Job *job, const abba_operator *op, const abba_call *call) {
    const Draw *draw = &job->draw;
    for (int i = 0; i < operator_buffer_count(op); i++) {
        const abba_buffer *declared = &op->buffers[i];
        int64_t parts = call->layout.elements[i] * element_parts(declared);
        if (!parts || !is_read(declared) || declared->type == ABBA_RECORD || call->files[i])
            continue;
        if ((draw->plain >> i & 1) && !op->fill)
            make_plain(declared, call->buffers[i], parts);
        unsigned kinds =
            draw->inputs >> i & 1 ? draw->values & special_domain(job, op, call, i) : 0;
        uint64_t seed = abba_random(draw->seed, ABBA_MAX_BUFFERS + (uint64_t)i);
        int64_t end = draw->count ? (int64_t)draw->first + draw->count : parts;
        for (int64_t part = draw->first; kinds && part < end && part < parts; part++)
            if (is_chosen(draw, seed, part, parts))
                set_special(declared, call->buffers[i], part, kinds, seed);
        if (kinds && call->patterns[i] == ABBA_SORTED)
            qsort_r(call->buffers[i], (size_t)parts, types[declared->type].part_size, ascending,
                    &(abba_type){declared->type});
    }
}
