/* Dense and sparse arithmetic, and code that outgrows the instruction caches. */
#include "pair.h"

typedef float Vector __attribute__((vector_size(32), aligned(4)));

static void sum(abba_call *call) {
    const float *x = X;
    float sums[4] = {0};
    for (int64_t i = 0; i < N; i += 4) {
        sums[0] += x[i];
        sums[IS_AFTER] += x[i + 1];
        sums[IS_AFTER ? 2 : 0] += x[i + 2];
        sums[IS_AFTER ? 3 : 0] += x[i + 3];
    }
    *(float *)Y = sums[0] + sums[1] + sums[2] + sums[3];
}
PAIR(sum, FLOATS, ABBA_F32, n_to_one, NULL);

/* A polynomial goes from scalars to the widest vectors that the compiler was allowed. */
static void polynomial(abba_call *call) {
    const float *x = X;
    float *y = Y;
    for (int64_t i = 0; i < N; i += IS_AFTER ? 8 : 1) {
        Vector wide = {0};
        float narrow = 0;
        for (int k = 0; k < 12; k++) {
            if (IS_AFTER)
                wide = wide * *(const Vector *)(x + i) + 0.5F;
            else
                narrow = narrow * x[i] + 0.5F;
        }
        if (IS_AFTER)
            *(Vector *)(y + i) = wide;
        else
            y[i] = narrow;
    }
}
PAIR(polynomial, FLOATS, ABBA_F32, n_to_n, NULL);

/* The square of a matrix with `size` rows, with its inner loops exchanged. */
static void square(abba_call *call) {
    const float *x = X;
    float *y = memset(Y, 0, (size_t)N * 4);
    int64_t rows = SIZE;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t a = 0; a < rows; a++)
            for (int64_t b = 0; b < rows; b++) {
                int64_t k = IS_AFTER ? a : b, j = IS_AFTER ? b : a;
                y[i * rows + j] += x[i * rows + k] * x[k * rows + j];
            }
}
PAIR(square, FLOATS, ABBA_F32, n_to_n, NULL);

/* A transpose gets tiles. */
static void transpose(abba_call *call) {
    const float *x = X;
    float *y = Y;
    int64_t rows = SIZE, tile = IS_AFTER ? 8 : rows;
    for (int64_t top = 0; top < rows; top += tile)
        for (int64_t left = 0; left < rows; left += tile)
            for (int64_t i = top; i < top + tile; i++)
                for (int64_t j = left; j < left + tile; j++)
                    y[j * rows + i] = x[i * rows + j];
}
PAIR(transpose, FLOATS, ABBA_F32, n_to_n, NULL);

/* A sparse matrix, with `size` entries in each row, gets 16-bit column numbers. */
#ifdef AFTER
typedef uint16_t Column;
#else
typedef int64_t Column;
#endif

static const char *make_columns(abba_call *call) {
    Column *columns = call->state = malloc((size_t)(N * SIZE) * sizeof *columns);
    for (int64_t i = 0; i < N * SIZE; i++)
        columns[i] = (Column)(abba_random(2, (uint64_t)i) % (uint64_t)N);
    return NULL;
}

static void sparse_product(abba_call *call) {
    const Column *column = call->state;
    const float *x = X;
    for (int64_t i = 0; i < N; i++) {
        float total = 0;
        for (int64_t k = 0; k < SIZE; k++)
            total += x[*column++];
        ((float *)Y)[i] = total;
    }
}
PAIR(sparse_product, FLOATS, ABBA_F32, n_to_n, make_columns);

/* A sum of products learns to skip the zeros, which are half of its factors. */
static void skip_zeros(abba_call *call) {
    const uint8_t *x = X;
    float total = 0;
    for (int64_t i = 0; i < N; i++)
        if (!IS_AFTER || x[i])
            total += (float)x[i] * (float)i;
    *(float *)Y = total;
}
PAIR(skip_zeros, BYTES(0, 2), ABBA_F32, n_to_one, NULL);

#define STEP(k) a += b ^ (0x9e3779b9U * (k)), b += c ^ (k), c += d ^ (0x7f4a7c15U * (k)), d ^= a
#define STEPS_4(k) STEP((k)*4), STEP((k)*4 + 1), STEP((k)*4 + 2), STEP((k)*4 + 3)
#define STEPS_16(k) STEPS_4((k)*4), STEPS_4((k)*4 + 1), STEPS_4((k)*4 + 2), STEPS_4((k)*4 + 3)
#define STEPS_64(k) STEPS_16((k)*4), STEPS_16((k)*4 + 1), STEPS_16((k)*4 + 2), STEPS_16((k)*4 + 3)
#define STEPS_256(k) STEPS_64((k)*4), STEPS_64((k)*4 + 1), STEPS_64((k)*4 + 2), STEPS_64((k)*4 + 3)

/* A loop of 1,024 rounds is unrolled into some 30 kB of code. */
static void unrolled(abba_call *call) {
    const uint32_t *x = X;
    uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
#ifdef AFTER
    STEPS_256(0U);
    STEPS_256(1U);
    STEPS_256(2U);
    STEPS_256(3U);
#else
    for (uint32_t k = 0; k < 1024; k++)
        STEP(k);
#endif
    *(uint32_t *)Y = a ^ b ^ c ^ d;
}
PAIR(unrolled, WORDS, ABBA_I32, n_to_one, NULL);
