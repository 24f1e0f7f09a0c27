/* A radix sort in place, with scratch. Every call gets unsorted keys. */
#include <abba.h>
#include <stdlib.h>

static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t n, int shift) {
    size_t starts[257] = {0};
    for (size_t i = 0; i < n; i++)
        starts[1 + (from[i] >> shift & 255)]++;
    for (int digit = 1; digit < 256; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < n; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

#define ARGUMENTS                                                            \
    ABBA_SIZE(n, .largest_in_a_check = 2000), ABBA_INOUT(uint32_t, keys, n), \
        ABBA_TEMP(uint32_t, spare, n)

static int by_value(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    qsort(keys, n, sizeof *keys, by_value);
}

ABBA_KERNEL(sort, (ARGUMENTS), .model = model, .items = "n") {
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(keys, spare, n, shift);
        sort_by_byte(spare, keys, n, shift + 8);
    }
}
ABBA_MODULE();
