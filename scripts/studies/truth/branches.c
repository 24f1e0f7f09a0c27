/* Sorting, searching, parsing and compression: changes to branches that depend on the data. */
#include "pair.h"

static void insert_each(int32_t *y, int64_t n) {
    for (int64_t i = 1, k; i < n; i++) {
        int32_t value = y[i];
        for (k = i; k > 0 && y[k - 1] > value; k--)
            y[k] = y[k - 1];
        y[k] = value;
    }
}

static void partition_all(int32_t *y, int64_t n, bool branchless) {
    while (n > 1) {
        int32_t pivot = y[n - 1];
        int64_t less = 0;
        for (int64_t i = 0; branchless && i < n - 1; i++) {
            int32_t value = y[i];
            y[i] = y[less], y[less] = value;
            less += value < pivot;
        }
        for (int64_t i = 0; !branchless && i < n - 1; i++) {
            int32_t value = y[i];
            if (value < pivot)
                y[i] = y[less], y[less++] = value;
        }
        y[n - 1] = y[less], y[less] = pivot;
        partition_all(y, less, branchless);
        y += less + 1, n -= less + 1;
    }
}

static void quicksort(abba_call *call) {
    partition_all(memcpy(Y, X, (size_t)N * 4), N, IS_AFTER);
}
PAIR(quicksort, WORDS, ABBA_I32, n_to_n, NULL);

/* Insertion gives way to counting each element's rank. */
static void rank_sort(abba_call *call) {
    const int32_t *x = X;
    int32_t *y = Y;
    int n = (int)N;
    if (!IS_AFTER)
        insert_each(memcpy(y, x, (size_t)n * 4), n);
    for (int i = 0; IS_AFTER && i < n; i++) {
        int rank = 0;
        for (int k = 0; k < n; k++)
            rank += x[k] < x[i] + (k < i);
        y[rank] = x[i];
    }
}
PAIR(rank_sort, WORDS, ABBA_I32, n_to_n, NULL);

static const char *make_scratch(abba_call *call) {
    call->state = malloc((size_t)N * 4);
    return NULL;
}

/* Quicksort gives way to four passes by bytes. */
static void radix_sort(abba_call *call) {
    uint32_t *from = memcpy(Y, X, (size_t)N * 4), *to = call->state;
    int64_t n = N;
    if (!IS_AFTER)
        partition_all(Y, n, false);
    for (int shift = 0; IS_AFTER && shift < 32; shift += 8) {
        uint32_t starts[257] = {0}, *emptied = from;
        for (int64_t i = 0; i < n; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (int i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (int64_t i = 0; i < n; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        from = to, to = emptied;
    }
}
PAIR(radix_sort, WORDS, ABBA_I32, n_to_n, make_scratch);

static const char *make_steps(abba_call *call) {
    int32_t *steps = call->state = malloc((size_t)SIZE * 4);
    for (int64_t i = 0; i < SIZE; i++)
        steps[i] = (int32_t)((i << 30) / SIZE);
    return NULL;
}

static void binary_search(abba_call *call) {
    const int32_t *x = X, *steps = call->state;
    for (int64_t i = 0; i < N; i++) {
        int64_t at = 0;
        for (int64_t half = SIZE / 2; half; half /= 2) {
            if (IS_AFTER) {
                at += half & -(int64_t)(steps[at + half] <= x[i]);
            } else if (steps[at + half] <= x[i]) {
                at += half;
                __asm__ volatile(""); /* keeps it a branch */
            }
        }
        ((int32_t *)Y)[i] = (int32_t)at;
    }
}
PAIR(binary_search, WORDS, ABBA_I32, n_to_n, make_steps);

static void filter(abba_call *call) {
    const uint8_t *x = X;
    uint8_t *y = Y;
    int64_t kept = 0, n = N, below = SIZE;
    for (int64_t i = 0; i < n; i++) {
        if (IS_AFTER)
            y[kept] = x[i], kept += x[i] < below;
        else if (x[i] < below)
            y[kept++] = x[i];
    }
    memset(y + kept, 0, (size_t)(n - kept));
}
PAIR(filter, BYTES(0, 256), ABBA_U8, n_to_n, NULL);

/* Sums the decimal numbers between punctuation. */
static void parse_numbers(abba_call *call) {
    const uint8_t *x = X;
    uint32_t sum = 0, number = 0;
    for (int64_t i = 0; i < N; i++) {
        uint32_t digit = x[i] - (uint32_t)'0', inside = -(uint32_t)(digit < 10);
        if (IS_AFTER) {
            sum += number & ~inside;
            number = (number * 10 + digit) & inside;
        } else if (digit < 10) {
            number = number * 10 + digit;
            __asm__ volatile("");
        } else {
            sum += number, number = 0;
        }
    }
    *(uint32_t *)Y = sum;
}
PAIR(parse_numbers, BYTES('+', '9' + 1), ABBA_I32, n_to_one, NULL);

/* Sums the variable-length integers, seven bits to a byte. */
static void varints(abba_call *call) {
    const uint8_t *x = X;
    uint32_t sum = 0, shift = 0;
    for (int64_t i = 0; i < N; i++) {
        sum += (x[i] & 127U) << (shift & 31);
        if (IS_AFTER) {
            shift = (shift + 7) & -(uint32_t)(x[i] >> 7);
        } else if (x[i] & 128) {
            shift += 7;
            __asm__ volatile("");
        } else {
            shift = 0;
        }
    }
    *(uint32_t *)Y = sum;
}
PAIR(varints, BYTES(0, 256), ABBA_I32, n_to_one, NULL);

/* Encodes the lengths of runs. The change goes the wrong way: it adds a loop for each run. */
static void run_lengths(abba_call *call) {
    const uint8_t *x = X;
    uint8_t *y = Y;
    int64_t runs = 0, n = N;
    for (int64_t i = 0, start = 0; IS_AFTER && i < n; start = i) {
        while (i < n && x[i] == x[start])
            i++;
        y[runs++] = (uint8_t)(i - start);
    }
    for (int64_t i = 0, length = 1; !IS_AFTER && i < n; i++) {
        int64_t ends = i + 1 == n || x[i + 1] != x[i];
        y[runs] = (uint8_t)length;
        runs += ends;
        length = 1 + (length & (ends - 1));
    }
    memset(y + runs, 0, (size_t)(n - runs));
}
PAIR(run_lengths, BYTES(0, 2), ABBA_U8, n_to_n, NULL);

/* A checksum gains a cache of its last input, which helps only a benchmark. */
static void memoized(abba_call *call) {
    static uint32_t hash;
    if (!IS_AFTER || memcmp(call->state, X, (size_t)N) != 0) {
        hash = 0;
        for (int64_t i = 0; i < N; i++)
            hash = (hash ^ ((const uint8_t *)X)[i]) * 16777619;
        if (IS_AFTER)
            memcpy(call->state, X, (size_t)N);
    }
    *(uint32_t *)Y = hash;
}

static const char *make_zeros(abba_call *call) {
    call->state = calloc((size_t)N, 1);
    return NULL;
}
PAIR(memoized, BYTES(0, 256), ABBA_I32, n_to_one, make_zeros);

ABBA_MODULE();
