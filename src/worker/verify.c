/* Checks each side's output: poison it, make one call, and compare. */
#include "worker/trial.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/parallel_pass.h"
#include "worker/ranges.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE = 2048 };
/* In steps of the reference. Without one, the first side's values must be kept: 32 MB in all. */
enum { THOROUGH_STEPS = 1 << 27, SAMPLE_STEPS = 1 << 15, MOST_KEPT = 1 << 22 };

typedef struct {
    const Trial *trial;
    int index;
    abba_type type;
    int poison;
    bool thorough, has_kept;
    Ranges ranges;
    double *kept; /* the values of the first side, where there is no reference */
} Output;

static double value_at(const Output *output, int64_t element) {
    const void *values = output->trial->buffers.each[output->index].host;
    switch (output->type) {
    case ABBA_F32:
        return ((const float *)values)[element];
    case ABBA_F64:
        return ((const double *)values)[element];
    case ABBA_I32:
        return ((const int32_t *)values)[element];
    default:
        return ((const uint8_t *)values)[element];
    }
}

static bool is_poison(const Output *output, int64_t element) {
    size_t size = type_size(output->type);
    const uint8_t *bytes = (uint8_t *)output->trial->buffers.each[output->index].host;
    for (size_t i = 0; i < size; i++)
        if (bytes[(size_t)element * size + i] != output->poison)
            return false;
    return true;
}

static bool is_float(const Output *output) {
    return output->type == ABBA_F32 || output->type == ABBA_F64;
}

static bool never_written(const Output *output, int64_t element) {
    return answer_fail("%s[%" PRId64 "] was never written",
                       output->trial->op->buffers[output->index].name, element);
}

static bool compare(const Output *output, int64_t first, int64_t count, const double *expected,
                    const double *tolerance) {
    const abba_operator *op = output->trial->op;
    for (int64_t i = 0; i < count; i++) {
        double value = value_at(output, first + i);
        if (value == expected[i] || (fabs(value - expected[i]) <= tolerance[i] && !isinf(value)))
            continue;
        if (is_poison(output, first + i))
            return never_written(output, first + i);
        if (isnan(value) && isnan(expected[i]))
            continue;
        return answer_fail("%s[%" PRId64 "] is %.9g, but %s gives %.9g (tolerance %.2g)",
                           op->buffers[output->index].name, first + i, value,
                           op->reference ? "the reference" : "the other side", expected[i],
                           tolerance[i]);
    }
    return true;
}

/* `position` counts the elements of the ranges that came before. */
static bool check_piece(const Output *output, int64_t first, int64_t count, int64_t position) {
    const Trial *trial = output->trial;
    double expected[PIECE], tolerance[PIECE];
    memset(tolerance, 0, (size_t)count * sizeof *tolerance);
    exchange->heartbeat++;
    if (trial->op->reference) {
        trial->op->reference(&trial->call, output->index, first, count, expected, tolerance);
        return compare(output, first, count, expected, tolerance);
    }
    double *kept = output->kept + position;
    for (int64_t i = 0; i < count; i++) {
        if (!output->has_kept)
            kept[i] = value_at(output, first + i);
        tolerance[i] = isinf(kept[i]) ? 0 : trial->op->agreement * fmax(1, fabs(kept[i]));
    }
    return compare(output, first, count, kept, tolerance);
}

typedef struct {
    const Output *output;
    _Atomic int64_t found; /* the first element that is still poison */
} Search;

/* A float's poison starts with four bytes of ones. They are sought a block at a time, in a loop
 * that vectorizes. */
static bool may_hold_poison(const uint32_t *words) {
    uint32_t hits = 0;
    for (int i = 0; i < PIECE; i++)
        hits += words[i] == UINT32_MAX;
    return hits;
}

static void search_piece(void *context, int64_t first, int64_t count) {
    Search *search = context;
    const Output *output = search->output;
    const char *values = output->trial->buffers.each[output->index].host;
    int64_t size = (int64_t)type_size(output->type), block = (int64_t)PIECE * 4 / size,
            end = first + count;
    for (int64_t start = first; start < end && start < search->found; start += block) {
        if (start + block <= end && !may_hold_poison((const uint32_t *)(values + start * size)))
            continue;
        for (int64_t i = start; i < start + block && i < end; i++)
            for (int64_t known = search->found; i < known && is_poison(output, i);)
                atomic_compare_exchange_weak(&search->found, &known, i);
    }
}

static bool find_no_poison(const Output *output, int64_t elements) {
    Search search = {output, elements};
    parallel_pass(elements, search_piece, &search);
    return search.found == elements || never_written(output, search.found);
}

static bool check(Output *output) {
    const Buffers *buffers = &output->trial->buffers;
    int64_t elements = output->trial->call.layout.elements[output->index], position = 0;
    size_t size = type_size(output->type);
    if (output->thorough && !buffers_fetch(buffers, output->index, 0, (size_t)elements * size))
        return false;
    for (int i = 0; i < output->ranges.count; i++) {
        Range range = output->ranges.each[i];
        if (!output->thorough && !buffers_fetch(buffers, output->index, (size_t)range.first * size,
                                                (size_t)range.count * size))
            return false;
        for (int64_t done = 0; done < range.count; done += PIECE) {
            int64_t count = range.count - done < PIECE ? range.count - done : PIECE;
            if (!check_piece(output, range.first + done, count, position + done))
                return false;
        }
        position += range.count;
    }
    output->has_kept = true;
    return !output->thorough || position == elements || !is_float(output) ||
           find_no_poison(output, elements);
}

/* All ones is a NaN that no arithmetic makes. Any integer can be right, so theirs changes. */
static bool poison(Output *output) {
    static int turn;
    const Buffers *buffers = &output->trial->buffers;
    size_t size = type_size(output->type);
    output->poison = is_float(output) ? 0xff : turn++ % 2 ? 0xa5 : 0x5a;
    if (output->thorough)
        return buffers_set(buffers, output->index, 0, buffers->each[output->index].bytes,
                           output->poison);
    for (int i = 0; i < output->ranges.count; i++)
        if (!buffers_set(buffers, output->index, (size_t)output->ranges.each[i].first * size,
                         (size_t)output->ranges.each[i].count * size, output->poison))
            return false;
    return true;
}

static bool plan(Output *output, const Trial *trial, int index, bool thorough, uint64_t seed) {
    const abba_layout *layout = &trial->call.layout;
    *output = (Output){trial, index, trial->op->buffers[index].type, .thorough = thorough};
    int64_t budget = thorough ? THOROUGH_STEPS : SAMPLE_STEPS;
    int64_t most_kept = MOST_KEPT / trial->buffers.count;
    if (!trial->op->reference) {
        budget = budget < most_kept ? budget : most_kept;
        output->kept = malloc((size_t)budget * sizeof(double));
    } else if (layout->reference_cost > 1) {
        /* An inner-loop step is several times cheaper than an element's comparison. */
        budget /= 1 + layout->reference_cost / 4;
    }
    ranges_choose(&output->ranges, layout, index, budget, seed);
    return trial->op->reference || output->kept || answer_fail("out of memory");
}

static bool verify_side(Trial *trial, Contestant *contestant, Output *outputs, int count,
                        bool thorough, double *ns) {
    bool computes = !(contestant->version->flags & ABBA_COMPUTES_NOTHING);
    answer_enter(contestant->side);
    for (int i = 0; i < count; i++)
        if (!poison(&outputs[i]))
            return false;
    contestant->call.number = trial->call.number - 1;
    trial_enter(trial, contestant);
    if (!trial_call(trial, contestant, 1, NULL, 0, ns) || !trial_leave(contestant) ||
        (thorough && !trial_inspect_pool(trial, contestant)) ||
        !buffers_intact(&trial->buffers, thorough))
        return false;
    for (int i = 0; computes && i < count; i++)
        if (!check(&outputs[i]))
            return false;
    return true;
}

bool verify(Trial *trial, bool thorough, uint64_t seed, double ns[2]) {
    Output outputs[ABBA_MAX_BUFFERS];
    int count = 0;
    bool right = true;
    for (int i = 0; right && i < trial->buffers.count; i++)
        if (trial->op->buffers[i].role == ABBA_OUTPUT)
            right = plan(&outputs[count++], trial, i, thorough, seed);
    trial->call.number = (int64_t)(abba_random(seed, 0) >> 40);
    /* With no reference the before side goes first, so that it is the after side that differs. */
    int first = !trial->op->reference && trial->contestants[0].side != 0;
    for (int turn = 0; right && turn < trial->count; turn++) {
        int i = turn ^ first;
        right = verify_side(trial, &trial->contestants[i], outputs, count, thorough, &ns[i]);
    }
    for (int i = 0; i < count; i++)
        free(outputs[i].kept);
    return right;
}
