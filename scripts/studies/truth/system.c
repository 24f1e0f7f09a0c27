/* Changes that show in what a process shares: its allocator, its pages and its threads. */
#include "pair.h"

#include <malloc.h>
#include <sys/mman.h>

static void reverse_through(const abba_call *call, int32_t *scratch) {
    int64_t n = N;
    for (int64_t i = 0; i < n; i++)
        scratch[n - 1 - i] = ((const int32_t *)X)[i];
    memcpy(Y, scratch, (size_t)n * 4);
}

static void reverse_through_new(const abba_call *call) {
    int32_t *scratch = malloc((size_t)N * 4);
    reverse_through(call, scratch);
    free(scratch);
}

static const char *make_scratch(abba_call *call) {
    call->state = malloc((size_t)N * 4);
    return NULL;
}

/* Scratch is kept, and no longer allocated in each call. */
static void kept_scratch(abba_call *call) {
    if (IS_AFTER)
        reverse_through(call, call->state);
    else
        reverse_through_new(call);
}
PAIR(kept_scratch, WORDS, ABBA_I32, n_to_n, make_scratch);

/* Scratch is mapped in each call, and no longer taken from malloc. */
static void mapped_scratch(abba_call *call) {
    if (!IS_AFTER) {
        reverse_through_new(call);
        return;
    }
    void *scratch =
        mmap(NULL, (size_t)N * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    reverse_through(call, scratch);
    munmap(scratch, (size_t)N * 4);
}
PAIR(mapped_scratch, WORDS, ABBA_I32, n_to_n, NULL);

/* malloc is told to give memory back at once, which in one process slows both sides alike. */
static const char *tune_allocator(abba_call *call) {
    (void)call;
    if (IS_AFTER)
        mallopt(M_TRIM_THRESHOLD, 0);
    return NULL;
}

static void thrifty_malloc(abba_call *call) {
    reverse_through_new(call);
}
PAIR(thrifty_malloc, WORDS, ABBA_I32, n_to_n, tune_allocator);

/* A walk through a large input keeps to a page for a while, and no longer changes it every step. */
static void page_walk(abba_call *call) {
    const uint32_t *x = X;
    uint32_t total = 0;
    int64_t pages = N / 1024, together = IS_AFTER ? 8 : 1;
    for (int64_t line = 0; line < 8; line += together)
        for (int64_t i = 0; i < pages; i++)
            for (int64_t k = line; k < line + together; k++)
                total += x[i * 1237 % pages * 1024 + (i + k * 8) % 64 * 16];
    *(uint32_t *)Y = total;
}
PAIR(page_walk, WORDS, ABBA_I32, n_to_one, NULL);

/* One pass over the output does the work of two, which left it dirty twice. */
static void fused_passes(abba_call *call) {
    const int32_t *x = X;
    int32_t *y = Y;
    int64_t n = N;
    for (int64_t i = 0; i < n; i++)
        y[i] = IS_AFTER ? (x[i] >> 1) + 3 : x[i] >> 1;
    __asm__ volatile("" : : : "memory");
    for (int64_t i = 0; !IS_AFTER && i < n; i++)
        y[i] += 3;
}
PAIR(fused_passes, WORDS, ABBA_I32, n_to_n, NULL);

static void churn(const abba_call *call, int threads) {
    const uint32_t *x = X;
    uint32_t *y = Y;
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int64_t i = 0; i < N; i++) {
        uint32_t value = x[i];
        for (int k = 0; k < 24; k++)
            value = (value ^ value >> 7) * 0x2c1b3c6dU;
        y[i] = value;
    }
}

/* A loop is shared among the threads. */
static void threaded(abba_call *call) {
    churn(call, IS_AFTER ? call->threads : 1);
}
PAIR(threaded, WORDS, ABBA_I32, n_to_n, NULL);
