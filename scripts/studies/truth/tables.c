/* Hashing and lookup tables: changes to what a side keeps in the caches. */
#include "pair.h"

#include <unistd.h>

static uint32_t mix(uint32_t value) {
    value = (value ^ value >> 15) * 0x2c1b3c6dU;
    return value ^ value >> 13;
}

static uint32_t crc_bits(uint32_t crc, int bits) {
    for (int i = 0; i < bits; i++)
        crc = crc >> 1 ^ (0xedb88320U & -(crc & 1));
    return crc;
}

/* A CRC takes `size` bits a step, and then twice as many. */
static const char *make_crc_table(abba_call *call) {
    int bits = (int)SIZE << IS_AFTER;
    uint32_t *table = call->state = malloc((size_t)4 << bits);
    for (uint32_t i = 0; i < 1U << bits; i++)
        table[i] = crc_bits(i, bits);
    return NULL;
}

static void crc(abba_call *call) {
    const uint32_t *table = call->state, *x = X;
    uint32_t sum = 0, bits = (uint32_t)SIZE << IS_AFTER;
    for (int64_t i = 0; i < N; i++) {
        sum ^= x[i];
        for (uint32_t done = 0; done < 32; done += bits)
            sum = sum >> bits ^ table[sum & ((1U << bits) - 1)];
    }
    *(uint32_t *)Y = sum;
}
PAIR(crc, WORDS, ABBA_I32, n_to_one, make_crc_table);

/* A set of `size` keys with linear probing gets four times the slots. */
static uint32_t slot_count(const abba_call *call) {
    return (uint32_t)SIZE / 3 * 4 << 2 * IS_AFTER;
}

static uint32_t find_slot(const uint32_t *slots, uint32_t count, uint32_t key) {
    uint32_t at = mix(key) & (count - 1);
    while (slots[at] && slots[at] != key)
        at = (at + 1) & (count - 1);
    return at;
}

static const char *make_set(abba_call *call) {
    uint32_t *slots = call->state = calloc(slot_count(call), 4);
    for (uint32_t key = 1; key <= SIZE; key++)
        slots[find_slot(slots, slot_count(call), key * 977)] = key * 977;
    return NULL;
}

static void hash_set(abba_call *call) {
    const uint32_t *slots = call->state, *x = X;
    uint32_t count = slot_count(call);
    for (int64_t i = 0; i < N; i++)
        ((uint32_t *)Y)[i] = slots[find_slot(slots, count, x[i])];
}
PAIR(hash_set, WORDS, ABBA_I32, n_to_n, make_set);

/* An automaton, whose table is `size` percent of L2, gets one twice as large and takes two steps
 * in place of three. Its state is not an output, so the two need not be equivalent. */
static uint32_t state_count(const abba_call *call) {
    return (uint32_t)(sysconf(_SC_LEVEL2_CACHE_SIZE) / 400 * SIZE) << IS_AFTER;
}

static const char *make_automaton(abba_call *call) {
    uint32_t count = state_count(call), *next = call->state = malloc((size_t)count * 4 + 4);
    for (uint32_t i = 0; i <= count; i++)
        next[i] = i ? i : 1;
    for (uint32_t i = count; i > 1; i--) {
        uint32_t other = 1 + (uint32_t)(abba_random(1, i) % (i - 1)), moved = next[i];
        next[i] = next[other], next[other] = moved;
    }
    return NULL;
}

static void automaton(abba_call *call) {
    uint32_t *next = call->state, at = next[0];
    for (int64_t i = 0; i < N * (IS_AFTER ? 2 : 3); i++)
        at = next[at];
    next[0] = at;
    *(uint32_t *)Y = *(const uint32_t *)X;
}
PAIR(automaton, WORDS, ABBA_I32, n_to_one, make_automaton);

/* A function of `size` bits is looked up and no longer computed. */
static uint32_t scramble(uint32_t value) {
    return mix(mix(mix(value)));
}

static const char *make_values(abba_call *call) {
    uint32_t *values = call->state = malloc((size_t)4 << (IS_AFTER ? SIZE : 0));
    for (uint32_t i = 0; IS_AFTER && i < 1U << SIZE; i++)
        values[i] = scramble(i);
    return NULL;
}

static void tabulated(abba_call *call) {
    const uint32_t *values = call->state, *x = X;
    uint32_t last = 0, mask = (1U << SIZE) - 1;
    for (int64_t i = 0; i < N; i++)
        last = IS_AFTER ? values[(x[i] ^ last) & mask] : scramble((x[i] ^ last) & mask);
    *(uint32_t *)Y = last;
}
PAIR(tabulated, WORDS, ABBA_I32, n_to_one, make_values);

/* A hash takes a word a step, not a byte. Only its time is compared. */
static void word_hash(abba_call *call) {
    uint32_t hash = 0;
    for (int64_t i = 0; i < (IS_AFTER ? N : 4 * N); i++)
        hash = (hash ^ (IS_AFTER ? ((const uint32_t *)X)[i] : ((const uint8_t *)X)[i])) * 16777619;
    __asm__ volatile("" : : "r"(hash));
    *(uint32_t *)Y = *(const uint32_t *)X;
}
PAIR(word_hash, WORDS, ABBA_I32, n_to_one, NULL);
