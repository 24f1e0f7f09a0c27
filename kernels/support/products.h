/* The inputs, reference and tolerance of operators whose every output is a sum of products.
 * docs/kernels.md gives the argument for the tolerance. */
#ifndef KERNELS_SUPPORT_PRODUCTS_H
#define KERNELS_SUPPORT_PRODUCTS_H

#include <abba.h>
#include <float.h>
#include <math.h>

/* The extremes are left out, since which products overflow depends on the order of the sum. */
#define PRODUCTS_INPUT(key) \
    { .name = (key), .domain = ABBA_ANY_VALUE & ~ABBA_EXTREMES }

/* A `fill` hook: random signs, and magnitudes uniform in [0.5, 1). No product is under 0.25, so
 * none can go missing unseen, and the signs make a misplaced factor as visible. */
static inline void products_fill(const abba_call *call, int buffer) {
    float *values = call->buffers[buffer];
    uint64_t stream = abba_random(call->seed, (uint64_t)buffer);
    for (int64_t i = 0; i < call->layout.elements[buffer]; i++) {
        union {
            uint32_t bits;
            float value;
        } number = {((uint32_t)abba_random(stream, (uint64_t)i) & 0x807fffffU) | 0x3f000000U};
        values[i] = number.value;
    }
}

/* Adds values[i] × factor to sums[i], and its magnitude to magnitudes[i]. */
static inline void products_add(const float *values, double factor, int64_t count, double *sums,
                                double *magnitudes) {
    for (int64_t i = 0; i < count; i++) {
        double product = values[i] * factor;
        sums[i] += product;
        magnitudes[i] += fabs(product);
    }
}

/* How far a float32 sum of this many products may be from the exact one, as a fraction of the sum
 * of their magnitudes: the worst case for a short sum, a probabilistic bound for a long one. */
static inline double products_tolerance(int64_t terms) {
    double roundings = (double)terms + 1;
    return fmin(roundings, 8 * sqrt(roundings)) * (FLT_EPSILON / 2);
}

/* Adds every product of `count` output elements, from `row` down in one column, with products_add.
 */
typedef void (*ProductsOfColumn)(const abba_call *call, int64_t row, int64_t column, int64_t count,
                                 double *sums, double *magnitudes);

/* The body of a `reference` hook. It needs the layout's line and, as reference_cost, the number of
 * products in an element. */
static inline void products_reference(const abba_call *call, ProductsOfColumn add_column,
                                      int64_t first, int64_t count, double *expected,
                                      double *tolerance) {
    int64_t line = call->layout.line;
    for (int64_t i = 0; i < count; i++)
        expected[i] = 0;
    for (int64_t done = 0; done < count;) {
        int64_t row = (first + done) % line;
        int64_t run = line - row < count - done ? line - row : count - done;
        add_column(call, row, (first + done) / line, run, expected + done, tolerance + done);
        done += run;
    }
    double fraction = products_tolerance(call->layout.reference_cost);
    /* A product that underflows is off by up to half of the least subnormal, whatever its size. */
    double underflow = (double)call->layout.reference_cost * FLT_TRUE_MIN / 2;
    for (int64_t i = 0; i < count; i++)
        tolerance[i] = tolerance[i] * fraction + underflow;
}

#endif
