#include "worker/inputs.h"

#include "worker/answer.h"
#include "worker/data_file.h"
#include "worker/parallel_pass.h"
#include "worker/types.h"

#include <math.h>

enum { FEW = 8, SPARSE_ONE_IN = 10, DEVIATIONS = 4 };

/* Counted in parts. */
typedef struct {
    void *values;
    abba_type type;
    abba_pattern pattern;
    double low, high;
    uint64_t seed;
    int64_t parts;
} Input;

static double unit(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* Most inputs are floats, and every round pays for them: one draw gives two. */
static void fill_uniform_floats(const Input input, int64_t begin, int64_t count) {
    float *values = input.values, low = (float)input.low, high = (float)input.high;
    float step = (high - low) * 0x1p-24F, top = nextafterf(high, low);
    for (int64_t i = begin, end = begin + count; i < end; i += 2) {
        uint64_t bits = abba_random(input.seed, (uint64_t)i);
        float first = low + step * (float)(int32_t)(bits >> 40);
        float second = low + step * (float)(int32_t)(bits & 0xffffff);
        values[i] = first < top ? first : top;
        if (i + 1 < end)
            values[i + 1] = second < top ? second : top;
    }
}

/* How far through the range a part lies, in 2⁻⁶⁴ths. It depends on no other part, so any stretch
 * can be made again: a sorted input has one value in each of as many equal steps. */
static uint64_t position(const Input *input, int64_t part) {
    uint64_t bits = abba_random(input->seed, (uint64_t)part);
    if (input->pattern == ABBA_SORTED) {
        uint64_t step = UINT64_MAX / (uint64_t)input->parts;
        return (uint64_t)part * step + (uint64_t)((unsigned __int128)bits * step >> 64);
    }
    if (input->pattern == ABBA_FEW)
        return (2 * (bits % FEW) + 1) * (UINT64_MAX / 2 / FEW);
    if (input->pattern != ABBA_NORMAL)
        return bits;
    /* Box and Muller's transform, drawn again in the rare case that it is out of range. */
    for (;; bits = abba_random(bits, 1)) {
        double normal = sqrt(-2 * log(1 - unit(bits))) * cos(2 * M_PI * unit(abba_random(bits, 0)));
        double share = 0.5 + normal / (2 * DEVIATIONS);
        if (share >= 0 && share < 1)
            return (uint64_t)(share * 0x1p64);
    }
}

/* A complex number is zero as a whole. */
static bool is_gap(const Input *input, int64_t part) {
    return input->pattern == ABBA_SPARSE &&
           abba_random(~input->seed, (uint64_t)part >> type_is_complex(input->type)) %
               SPARSE_ONE_IN;
}

/* The greatest value of the type that is at most `bound`, or else the least that is at least. */
static double inward(abba_type type, double bound, double (*to_whole)(double)) {
    double gap = type_ulp(type, fabs(bound));
    return to_whole(bound / gap) * gap;
}

static void fill_floats(const Input input, int64_t begin, int64_t count) {
    double least = inward(input.type, input.low, ceil);
    double most = inward(input.type, nextafter(input.high, input.low), floor);
    for (int64_t i = begin; i < begin + count; i++) {
        double value = part_way(input.low, input.high, unit(position(&input, i)));
        value = value > most ? most : value < least ? least : value;
        type_set_float(input.type, input.values, i, is_gap(&input, i) ? 0 : value);
    }
}

static void fill_integers(const Input input, int64_t begin, int64_t count) {
    __int128 low = (__int128)input.low, span = (__int128)ceil(input.high) - low;
    uint64_t width = span > 0 ? (uint64_t)span : 0;
    bool whole = span > UINT64_MAX;
    for (int64_t i = begin; i < begin + count; i++) {
        uint64_t at = position(&input, i);
        uint64_t above = whole ? at : (uint64_t)((unsigned __int128)at * width >> 64);
        type_set_integer(input.type, input.values, i,
                         is_gap(&input, i) ? 0 : (uint64_t)low + above);
    }
}

static void fill_parts(void *context, int64_t begin, int64_t count) {
    const Input *input = context;
    if (!type_is_float(input->type))
        fill_integers(*input, begin, count);
    else if (input->type == ABBA_F32 && input->pattern <= ABBA_UNIFORM &&
             !isinf((float)input->high - (float)input->low))
        fill_uniform_floats(*input, begin, count);
    else
        fill_floats(*input, begin, count);
}

static Input input_of(const abba_operator *op, const abba_call *call, int buffer) {
    const abba_buffer *declared = &op->buffers[buffer];
    Input input = {call->buffers[buffer],
                   declared->type,
                   call->patterns[buffer],
                   declared->low,
                   declared->high,
                   abba_random(call->seed, (uint64_t)buffer),
                   call->layout.elements[buffer] * element_parts(declared)};
    if (input.low != 0 || input.high != 0)
        return input;
    if (!type_is_float(input.type))
        type_limits(input.type == ABBA_I32 ? ABBA_U8 : input.type, &input.low, &input.high);
    else if (input.pattern == ABBA_NORMAL)
        input.low = -(input.high = DEVIATIONS);
    else
        input.high = 1;
    return input;
}

bool inputs_fill(const abba_operator *op, const abba_call *call, unsigned inputs) {
    for (int i = 0; i < ABBA_MAX_BUFFERS; i++)
        if ((inputs >> i & 1) && call->files[i] &&
            !data_file_read(call->files[i], &op->buffers[i], call->layout.elements[i],
                            call->buffers[i]))
            return false;
    for (int i = 0; i < ABBA_MAX_BUFFERS; i++) {
        if (!(inputs >> i & 1) || call->files[i])
            continue;
        Input input = input_of(op, call, i);
        if (op->fill && input.pattern == ABBA_USUAL)
            op->fill(call, i);
        else
            parallel_pass(input.parts, fill_parts, &input);
        exchange->heartbeat++;
    }
    return true;
}

void inputs_fill_part(const abba_operator *op, const abba_call *call, int buffer, int64_t first,
                      int64_t count) {
    Input input = input_of(op, call, buffer);
    int64_t parts = element_parts(&op->buffers[buffer]);
    fill_parts(&input, first * parts, count * parts);
}
