#include "worker/tolerance.h"

#include "worker/answer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Rigour rigour_of(double expected, double tolerance) {
    if (!is_within(0, expected, tolerance) && !isinf(tolerance))
        return RIGOUR_FIRM;
    return expected != 0 || tolerance >= 1 ? RIGOUR_SLACK : RIGOUR_ZEROS;
}

static bool is_tolerant(const abba_buffer *declared) {
    return declared->absolute || declared->relative || declared->ulps;
}

static unsigned special_values;

void tolerance_expect(unsigned values) {
    special_values = values;
}

bool tolerance_expects_specials(void) {
    return special_values;
}

bool is_out_of_range(abba_type type, double value, double expected, double tolerance) {
    if (!special_values || !type_is_float(type))
        return false;
    int least = types[type].least_exponent;
    double greatest = ldexp(2 - ldexp(1, 1 - types[type].digits), 1 - least);
    if (isinf(value))
        return copysign(1, value) * expected + tolerance > greatest;
    return fabs(expected) < ldexp(1, least) &&
           fabs(value - expected) <= tolerance + type_ulp(type, 0) * (tolerance > 0 ? 1 : 0.5);
}

bool is_wrong_zero(const abba_buffer *declared, double value, double expected, double tolerance) {
    return (special_values & ABBA_SIGNED_ZEROS) && value == 0 && expected == 0 && tolerance == 0 &&
           !signbit(value) != !signbit(expected) && type_is_float(declared->type) &&
           !is_tolerant(declared);
}

static double declared_tolerance(const abba_buffer *declared, double magnitude) {
    return isfinite(magnitude) ? declared->absolute + declared->relative * magnitude +
                                     declared->ulps * type_ulp(declared->type, magnitude)
                               : 0;
}

void tolerance_widen(const abba_buffer *declared, int64_t parts, const double *expected,
                     double *tolerance) {
    for (int64_t i = 0; is_tolerant(declared) && i < parts; i++) {
        double partner = type_is_complex(declared->type) ? expected[i ^ 1] : 0;
        tolerance[i] =
            fmax(tolerance[i], declared_tolerance(declared, hypot(expected[i], partner)));
    }
    /* A relative tolerance of an infinity would let any number pass for it. */
    for (int64_t i = 0; special_values && i < parts; i++)
        tolerance[i] = isinf(expected[i]) ? 0 : tolerance[i];
}

bool tolerance_exceeded(const abba_buffer *declared, int64_t part, long double value,
                        const char *source, long double expected, double tolerance,
                        const char *advice) {
    const Type *type = &types[declared->type];
    int64_t parts = element_parts(declared);
    int digits = !type->digits ? 20 : type->part_size == sizeof(double) ? 17 : 9;
    char which[NAME_SIZE] = "";
    if (declared->type == ABBA_RECORD)
        snprintf(which, sizeof which, "byte %" PRId64 " of ", part % parts);
    else if (parts == 2)
        snprintf(which, sizeof which, "the %s part of ", part % 2 ? "imaginary" : "real");
    return answer_fail("%s%s[%" PRId64 "] is %.*Lg, but %s gives %.*Lg (tolerance %.2g)%s", which,
                       declared->name, part / parts, digits, value, source, digits, expected,
                       tolerance, advice);
}

static double allowed(const Stretch *stretch, int64_t part) {
    const abba_buffer *declared = &stretch->op->buffers[stretch->buffer];
    abba_type type = declared->type;
    double magnitude = fabs(type_value(type, stretch->wanted, part));
    if (type_is_complex(type))
        magnitude = hypot(magnitude, type_value(type, stretch->wanted, part ^ 1));
    if (is_tolerant(declared))
        return declared_tolerance(declared, magnitude);
    bool agrees = type_is_float(type) || type == ABBA_I32 || type == ABBA_U8;
    return agrees && !isinf(magnitude) ? stretch->op->agreement * fmax(1, magnitude) : 0;
}

static bool matches(const Stretch *stretch, abba_type type, int64_t part) {
    if (!type_is_float(type)) {
        long double gap =
            type_exact(type, stretch->values, part) - type_exact(type, stretch->wanted, part);
        return gap == 0 || fabsl(gap) <= allowed(stretch, part);
    }
    double value = type_value(type, stretch->values, part);
    double wanted = type_value(type, stretch->wanted, part);
    double tolerance = allowed(stretch, part);
    if (is_within(value, wanted, tolerance))
        return !is_wrong_zero(&stretch->op->buffers[stretch->buffer], value, wanted, tolerance);
    return isnan(value) && isnan(wanted);
}

int64_t stretch_mismatch(const Stretch *stretch) {
    const abba_buffer *declared = &stretch->op->buffers[stretch->buffer];
    if (!memcmp(stretch->values, stretch->wanted, (size_t)stretch->count * element_size(declared)))
        return -1;
    for (int64_t part = 0, end = stretch->count * element_parts(declared); part < end; part++)
        if (!matches(stretch, declared->type, part))
            return part;
    return -1;
}

bool stretch_fail(const Stretch *stretch, int64_t part, const char *source, const char *advice) {
    const abba_buffer *declared = &stretch->op->buffers[stretch->buffer];
    return tolerance_exceeded(declared, stretch->first * element_parts(declared) + part,
                              type_exact(declared->type, stretch->values, part), source,
                              type_exact(declared->type, stretch->wanted, part),
                              allowed(stretch, part), advice);
}

/* A double would round a 64-bit integer by more than the gap. */
static double gap_at(const Stretch *stretch, abba_type type, int64_t part) {
    if (type_is_float(type))
        return fabs(type_value(type, stretch->values, part) -
                    type_value(type, stretch->wanted, part));
    return (double)fabsl(type_exact(type, stretch->values, part) -
                         type_exact(type, stretch->wanted, part));
}

OutputError stretch_error(const Stretch *stretch) {
    const abba_buffer *declared = &stretch->op->buffers[stretch->buffer];
    OutputError error = {.known = true};
    if (!memcmp(stretch->values, stretch->wanted, (size_t)stretch->count * element_size(declared)))
        return error;
    for (int64_t part = 0, end = stretch->count * element_parts(declared); part < end; part++)
        error_add(&error, gap_at(stretch, declared->type, part), allowed(stretch, part));
    return error;
}

Rigour stretch_rigour(const Stretch *stretch) {
    const abba_buffer *declared = &stretch->op->buffers[stretch->buffer];
    int64_t end = stretch->count * element_parts(declared);
    Rigour best = RIGOUR_ZEROS;
    for (int64_t part = 0; part < end && best != RIGOUR_FIRM; part++) {
        Rigour found =
            rigour_of(type_value(declared->type, stretch->wanted, part), allowed(stretch, part));
        best = found > best ? found : best;
    }
    return best;
}
