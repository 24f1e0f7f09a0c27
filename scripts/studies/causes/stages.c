/* Twenty stages, each of which gets slower in a way of its own when CAUSE is its number. A program
 * runs the stage SUBJECT and the five that follow it. explain_study.py names the causes. */
#include "stages.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define STAGE __attribute__((noipa)) static
#define KEEP(value) __asm__ volatile("" : "+r"(value) : : "memory")

enum { N = 4096, SIDE = 256, CHAIN = 1 << 18 };

static float x[N], y[N], tiny[N], grid[SIDE][SIDE];
static uint32_t keys[N], ordered[N], in_order[CHAIN], shuffled[CHAIN], divisor = 7;
static char text[N], other[N];

STAGE uint32_t hash_keys(void) {
    uint32_t hash = 0;
    for (int pass = 0; pass < (CAUSE == 1 ? 6 : 4); pass++)
        for (int i = 0; i < N; i++)
            hash = (hash ^ keys[i]) * 16777619;
    return hash;
}

#if CAUSE == 2
__attribute__((optimize("no-tree-vectorize")))
#endif
STAGE uint32_t
scale_signal(void) {
    for (int pass = 0; pass < 16; pass++) {
        for (int i = 0; i < N; i++)
            y[i] = 0.5F * x[i] + 1;
        KEEP(pass);
    }
    return (uint32_t)y[1];
}

#if CAUSE == 3
__attribute__((noipa))
#endif
static uint32_t
blend(uint32_t a, uint32_t b) {
    return (a ^ b >> 3) + (b << 2);
}

STAGE uint32_t blend_keys(void) {
    uint32_t sum = 0;
    for (int pass = 0; pass < 4; pass++)
        for (int i = 1; i < N; i++)
            sum += blend(keys[i], keys[i - 1] + pass);
    return sum;
}

STAGE uint32_t sum_grid(void) {
    uint32_t sum = 0;
    for (int i = 0; i < SIDE / 2; i++)
        for (int k = 0; k < SIDE; k++) {
            sum += (uint32_t)(CAUSE == 4 ? grid[k][i] : grid[i][k]);
            KEEP(sum);
        }
    return sum;
}

STAGE uint32_t pack_records(void) {
    uint32_t sum = 0, room[8];
    for (int i = 0; i < N; i += 2) {
        uint32_t *record = CAUSE == 5 ? malloc(sizeof room) : room;
        for (int k = 0; k < 8; k++)
            record[k] = keys[i] >> k;
        KEEP(record);
        sum += record[i % 8];
        if (CAUSE == 5)
            free(record);
    }
    return sum;
}

STAGE uint32_t count_events(void) {
    static _Alignas(128) uint32_t counts[64];
#pragma omp parallel for num_threads(2)
    for (long thread = 0; thread < 2; thread++)
        for (int i = 0; i < N; i++)
            __atomic_fetch_add(&counts[thread * (CAUSE == 6 ? 1 : 32)], 1, __ATOMIC_RELAXED);
    return counts[0];
}

STAGE uint32_t bucket_keys(void) {
    uint32_t sum = 0, by = divisor;
    KEEP(by);
    for (int pass = 0; pass < 4; pass++)
        for (int i = 0; i < N; i++)
            sum += (keys[i] + pass) % (CAUSE == 7 ? by : 7);
    return sum;
}

STAGE uint32_t filter_keys(void) {
    static uint32_t state = 1;
    uint32_t sum = 0, own = state;
    for (int i = 0; i < N; i++) {
        own = own * 1664525 + 1013904223;
        if (own >> 24 < (CAUSE == 8 ? 128 : 1)) {
            sum += keys[i];
            KEEP(sum);
        }
    }
    return state = own + sum;
}

STAGE uint32_t damp_signal(void) {
    for (int i = 0; i < 2 * N; i++)
        y[i % N] = CAUSE == 9 ? powf(x[i % N], 2.01F) : x[i % N] * x[i % N];
    return (uint32_t)y[2];
}

STAGE uint32_t count_spaces(void) {
    uint32_t count = 0;
    const char *line = text + N - 1024;
    for (size_t i = 0, length = strlen(line); i < (CAUSE == 10 ? strlen(line) : length); i++) {
        count += line[i] == ' ';
        KEEP(line);
    }
    return count;
}

STAGE uint32_t find_keys(void) {
    uint32_t sum = 0;
    for (int i = 0; i < 128; i++) {
        uint32_t low = 0, wanted = keys[i] % N;
        for (uint32_t step = N / 2; CAUSE != 11 && step; step /= 2)
            low += ordered[low + step] <= wanted ? step : 0;
        while (CAUSE == 11 && ordered[low] < wanted / 4)
            low++;
        sum += low;
    }
    return sum;
}

STAGE uint32_t walk_list(void) {
    static uint32_t at;
    const uint32_t *next = CAUSE == 12 ? shuffled : in_order;
    for (int i = 0; i < 2 * N; i++)
        at = next[at];
    return at;
}

STAGE uint32_t fill_scratch(void) {
    static char kept[16 * N];
    char *scratch = CAUSE == 13 ? mmap(NULL, sizeof kept, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                : kept;
    for (size_t i = 0; i < sizeof kept; i += 8)
        scratch[i] = (char)i;
    KEEP(scratch);
    return CAUSE == 13 ? munmap(scratch, sizeof kept) : 0;
}

STAGE uint32_t stamp_rows(void) {
    uint32_t sum = 0, process = getpid();
    for (int i = 0; i < 2 * N; i++) {
        sum = sum * 3 + (CAUSE == 14 && i % 32 == 0 ? (uint32_t)getpid() : process);
        KEEP(sum);
    }
    return sum;
}

STAGE uint32_t tally_bytes(void) {
    static uint32_t counts[256];
    for (int i = 0; i < 2 * N; i++)
        if (CAUSE == 15)
            __atomic_fetch_add(&counts[keys[i % N] % 256], 1, __ATOMIC_SEQ_CST);
        else
            counts[keys[i % N] % 256]++;
    return counts[0];
}

#if CAUSE == 16
__attribute__((optimize("O0")))
#endif
STAGE uint32_t
stir_keys(void) {
    uint32_t a = 1, b = 2, c = 3;
    for (int i = 0; i < 2 * N; i++) {
        a += keys[i & (N - 1)];
        b ^= a << 3;
        c += b >> 5;
    }
    return a + b + c;
}

STAGE uint32_t dot_product(void) {
    float sums[8] = {0};
    for (int i = 0; i < 4 * N; i += 8)
        for (int k = 0; k < 8; k++)
            sums[CAUSE == 17 ? 0 : k] += x[i % N + k] * tiny[i % N + k];
    return (uint32_t)(sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] +
                      sums[7]);
}

STAGE uint32_t read_fields(void) {
    uint32_t sum = 0;
    for (int i = 0; i < N / 2; i++) {
        const char *record = text;
        size_t size = N / 4;
        KEEP(size);
        if (CAUSE == 18)
            record = memcpy(other, text, size);
        sum += record[i % size];
    }
    return sum;
}

STAGE uint32_t label_rows(void) {
    char label[16] = "";
    for (int i = 0; i < 512; i++) {
        if (CAUSE == 19)
            snprintf(label, sizeof label, "%u", keys[i]);
        for (uint32_t rest = keys[i], at = 0; CAUSE != 19 && rest; rest /= 10)
            label[at++] = (char)('0' + rest % 10);
        KEEP(i);
    }
    return label[0];
}

STAGE uint32_t nearest_point(void) {
    double best = 1e9;
    for (int i = 0; i < 2 * N; i++) {
        double square = x[i % N] * x[i % N] + tiny[i % N];
        double distance = CAUSE == 20 ? sqrt(square) : square;
        best = distance < best ? distance : best;
    }
    return (uint32_t)best;
}

__attribute__((constructor)) static void make_data(void) {
    uint32_t state = 1;
    for (uint32_t i = 0; i < N; i++) {
        keys[i] = state = state * 1664525 + 1013904223;
        x[i] = tiny[i] = (float)(state >> 8) / (1 << 24);
        ordered[i] = i;
        text[i] = (char)(i + 1 < N ? ' ' + state % 64 : 0);
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        grid[i / SIDE][i % SIDE] = x[i % N];
    /* Both are one cycle through every element. */
    for (uint32_t i = 0; i < CHAIN; i++) {
        in_order[i] = (i + 1) % CHAIN;
        shuffled[i] = (i * 1664525 + 1013904223) % CHAIN;
    }
}

/* The stage with threads runs only as the subject. */
unsigned run_stages(void) {
    static uint32_t (*const stages[])(void) = {
        hash_keys,    scale_signal, blend_keys,   sum_grid,    pack_records,
        count_events, bucket_keys,  filter_keys,  damp_signal, count_spaces,
        find_keys,    walk_list,    fill_scratch, stamp_rows,  tally_bytes,
        stir_keys,    dot_product,  read_fields,  label_rows,  nearest_point};
    unsigned sum = 0;
    for (unsigned i = 0; i < 6; i++) {
        uint32_t (*stage)(void) = stages[(SUBJECT - 1 + i) % (sizeof stages / sizeof *stages)];
        sum += !i || stage != count_events ? stage() : 0;
    }
    return sum;
}
