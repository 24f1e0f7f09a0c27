/* Marks an output before a call, so that what the call does not write shows. */
#include "worker/output.h"

#include "worker/answer.h"
#include "worker/parallel_pass.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { BLOCK_WORDS = 2048, ALL_ONES = 0xff };

/* All ones is a NaN that no arithmetic makes. Any integer can be right, so theirs changes. Special
 * values make any NaN right, even a vector comparison's mask, so with them the poison is a number.
 */
bool poison_spread(Output *output) {
    static int turn;
    const Buffers *buffers = &output->trial->buffers;
    size_t size = element_size(output->declared);
    if (type_is_float(output->declared->type))
        output->poison = tolerance_expects_specials() ? 0x5a : ALL_ONES;
    else
        output->poison = turn++ % 2 ? 0xa5 : 0x5a;
    if (output->whole)
        return buffers_set(buffers, output->index, 0, buffers->each[output->index].bytes,
                           output->poison);
    for (int i = 0; i < output->ranges.count; i++)
        if (!buffers_set(buffers, output->index, (size_t)output->ranges.each[i].first * size,
                         (size_t)output->ranges.each[i].count * size, output->poison))
            return false;
    return true;
}

static bool is_poison(const Output *output, int64_t element) {
    size_t size = element_size(output->declared);
    const uint8_t *bytes = (const uint8_t *)output_values(output, element);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != output->poison)
            return false;
    return true;
}

bool poison_absent_at(const Output *output, int64_t element) {
    return !is_poison(output, element) ||
           answer_fail("%s[%" PRId64 "] was never written", output->declared->name, element);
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
            for (int64_t known = search->found; i < known && is_poison(output, i);)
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
