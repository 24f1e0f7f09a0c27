/* Marks outputs and scratch before a call, so that what it leaves unwritten or reads first shows.
 */
#include "worker/output.h"

#include "worker/answer.h"
#include "worker/parallel_pass.h"

#include <inttypes.h>
#include <stdatomic.h>

/* Repeated, these bytes are a NaN, and a huge number of either sign, in every type of float. */
enum { ALL_ONES = 0xff, HUGE_POSITIVE = 0x7a, HUGE_NEGATIVE = 0xfa };
enum { BLOCK_WORDS = 2048, UNTOUCHED = -1 };

/* A maximum discards a NaN and whatever is low, and a minimum what is high, so no one mark shows
 * every call that reads its output. The sides' numbers differ, lest two unwritten outputs agree. */
static int choose_poison(const Output *output, int side, bool repeatable) {
    static const int integers[POISON_TURNS] = {0x5a, 0xa5, 0};
    const Trial *trial = output->trial;
    unsigned turn = trial->turn + (unsigned)side;
    if (!type_is_float(output->declared->type))
        return integers[turn % POISON_TURNS];
    if (trial->turn % POISON_TURNS == 0 && repeatable && !tolerance_expects_specials() &&
        !(trial->writes_ones >> output->index & 1))
        return ALL_ONES;
    return turn % 2 ? HUGE_POSITIVE : HUGE_NEGATIVE;
}

bool poison_scratch(const Trial *trial) {
    static const int marks[SCRATCH_TURNS] = {ALL_ONES, HUGE_POSITIVE, UNTOUCHED, 0, HUGE_NEGATIVE};
    const Buffers *buffers = &trial->buffers;
    int mark = trial->keeps_scratch ? UNTOUCHED : marks[trial->turn % SCRATCH_TURNS];
    for (int i = 0; mark != UNTOUCHED && i < buffers->count; i++)
        if (buffers->each[i].declared->role == ABBA_SCRATCH &&
            !buffers_set(buffers, i, 0, buffers->each[i].bytes, mark))
            return false;
    return true;
}

bool poison_spread(Output *output, int side, bool repeatable) {
    const Buffers *buffers = &output->trial->buffers;
    size_t size = element_size(output->declared);
    output->poison = choose_poison(output, side, repeatable);
    if (output->whole)
        return buffers_set(buffers, output->index, 0, buffers->each[output->index].bytes,
                           output->poison);
    for (int i = 0; i < output->ranges.count; i++)
        if (!buffers_set(buffers, output->index, (size_t)output->ranges.each[i].first * size,
                         (size_t)output->ranges.each[i].count * size, output->poison))
            return false;
    return true;
}

static bool is_all(const Output *output, int64_t element, int byte) {
    size_t size = element_size(output->declared);
    const uint8_t *bytes = (const uint8_t *)output_values(output, element);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != byte)
            return false;
    return true;
}

/* A zero is too likely a result to be taken for poison. */
bool poison_absent_at(const Output *output, int64_t element) {
    if (!output->poison || !is_all(output, element, output->poison))
        return true;
    if (output->poison == ALL_ONES)
        output->trial->suspect = (Suspect){output, element};
    return answer_fail("%s[%" PRId64 "] was never written", output->declared->name, element);
}

bool poison_is_result(Suspect suspect) {
    const Output *output = suspect.output;
    size_t size = element_size(output->declared);
    return buffers_fetch(&output->trial->buffers, output->index, (size_t)suspect.element * size,
                         size) &&
           is_all(output, suspect.element, ALL_ONES);
}

typedef struct {
    const Output *output;
    int64_t first;
    _Atomic int64_t found; /* the first element that is still poison */
} Search;

/* A wide float's poison starts with four bytes of ones. They are sought a block at a time, in a
 * loop that vectorizes. */
static bool may_hold_poison(const uint32_t *words) {
    uint32_t hits = 0;
    for (int i = 0; i < BLOCK_WORDS; i++)
        hits += words[i] == UINT32_MAX;
    return hits;
}

static void search_piece(void *context, int64_t first, int64_t count) {
    Search *search = context;
    const Output *output = search->output;
    int64_t size = (int64_t)element_size(output->declared), block = (int64_t)BLOCK_WORDS * 4 / size;
    int64_t end = search->first + first + count;
    for (int64_t start = end - count; start < end && start < search->found; start += block) {
        if (size >= 4 && start + block <= end &&
            !may_hold_poison((const uint32_t *)output_values(output, start)))
            continue;
        for (int64_t i = start; i < start + block && i < end; i++)
            for (int64_t known = search->found; i < known && is_all(output, i, ALL_ONES);)
                atomic_compare_exchange_weak(&search->found, &known, i);
    }
}

bool poison_absent(const Output *output, int64_t first, int64_t count) {
    if (output->poison != ALL_ONES)
        return true;
    Search search = {output, first, first + count};
    parallel_pass(count, search_piece, &search);
    return search.found == first + count || poison_absent_at(output, search.found);
}
