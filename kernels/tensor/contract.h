/* What the contracts (op.c) of the matrix operators share. */
#ifndef KERNELS_TENSOR_CONTRACT_H
#define KERNELS_TENSOR_CONTRACT_H

#include "tensor/matrix.h"

/* Checks go up to 200, which takes a column through every unrolled loop and its remainder. */
#define MATRIX_EXTENT(key, least) \
    { .name = (key), .min = (least), .largest_in_a_check = 200 }
#define MATRIX_PARAMETERS \
    { MATRIX_EXTENT("rows", 1), MATRIX_EXTENT("cols", 1) }

/* One that is only moved, and one that goes into sums, where the extremes would overflow. */
#define SIGNED_INPUT(key) \
    { .name = (key), .low = -1, .high = 1, .domain = ABBA_ANY_VALUE }
#define SUMMED_INPUT(key) \
    { .name = (key), .low = -1, .high = 1, .domain = ABBA_ANY_VALUE & ~ABBA_EXTREMES }
#define FLOAT_OUTPUT \
    { .name = "out", .role = ABBA_OUTPUT }

/* rows × cols, or -1 where that overflows. */
int64_t matrix_elements(const int64_t *parameters);

/* The work of a call that reads and writes so many four-byte elements. */
abba_work matrix_work(int64_t items, int64_t read, int64_t written);

/* Describes `inputs` matrices and then an output, all rows × cols and each touched once. */
void describe_element_wise(const int64_t *parameters, int inputs, double flops_per_element,
                           abba_layout *layout);

/* Describes a matrix, and then an output of `sums` sums that take in each element once. */
void describe_sums(const int64_t *parameters, int64_t sums, abba_layout *layout);

/* The tolerance of a float32 result that may be `ulps` units in the last place from the truth,
 * where the terms' absolute values add up to `magnitude`. An infinity gets none. */
double ulp_tolerance(double ulps, double magnitude);

/* The reference for `count` sums of `terms` terms. Term t of sum s is a[s × sum_stride +
 * t × term_stride]. */
void reference_sums(const float *a, int64_t count, int64_t sum_stride, int64_t terms,
                    int64_t term_stride, double *expected, double *tolerance);

#endif
