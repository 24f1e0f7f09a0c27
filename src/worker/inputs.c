/* Seeded input values. */
#include "worker/buffers.h"

#include "worker/parallel_pass.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    void *values;
    abba_type type;
    double low, high;
    uint64_t seed;
} Input;

static double unit(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* Most inputs are floats, and every round pays for them: one draw gives two. */
static void fill_floats(void *context, int64_t begin, int64_t count) {
    const Input input = *(Input *)context;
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

static void fill_others(void *context, int64_t begin, int64_t count) {
    const Input input = *(Input *)context;
    for (int64_t i = begin; i < begin + count; i++) {
        double above_low = (input.high - input.low) * unit(abba_random(input.seed, (uint64_t)i));
        if (input.type == ABBA_F64)
            ((double *)input.values)[i] = input.low + above_low;
        else if (input.type == ABBA_I32)
            ((int32_t *)input.values)[i] = (int32_t)((int64_t)input.low + (int64_t)above_low);
        else
            ((uint8_t *)input.values)[i] = (uint8_t)(input.low + above_low);
    }
}

static Input input_of(const abba_operator *op, const abba_call *call, int buffer) {
    const abba_buffer *declared = &op->buffers[buffer];
    Input input = {call->buffers[buffer], declared->type, declared->low, declared->high,
                   abba_random(call->seed, (uint64_t)buffer)};
    if (input.low == 0 && input.high == 0)
        input.high = input.type == ABBA_I32 || input.type == ABBA_U8 ? 256 : 1;
    return input;
}

void inputs_fill(const abba_operator *op, const abba_call *call, int buffer) {
    if (op->fill) {
        op->fill(call, buffer);
        return;
    }
    Input input = input_of(op, call, buffer);
    parallel_pass(call->layout.elements[buffer], input.type == ABBA_F32 ? fill_floats : fill_others,
                  &input);
}

void inputs_fill_part(const abba_operator *op, const abba_call *call, int buffer, int64_t first,
                      int64_t count) {
    Input input = input_of(op, call, buffer);
    (input.type == ABBA_F32 ? fill_floats : fill_others)(&input, first, count);
}
