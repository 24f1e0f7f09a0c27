/* Sums over a column-major matrix on the device. No running total is a float32: a few values are
 * added as floats, and those sums as doubles. The order is fixed, so results repeat exactly.
 *
 * Where there are too few sums to fill the GPU, each is split into parts, which a second launch
 * adds. The parts go in `scratch`, whose size in floats the matching _scratch function gives. */
#ifndef KERNELS_CUDA_SUMS_CUH
#define KERNELS_CUDA_SUMS_CUH

#include "cuda/gpu.cuh"

struct Matrix {
    const float *values;
    int64_t rows, cols;
    const float *weights = nullptr; /* if given, each sum's i-th value is multiplied by the i-th */
};

/* One sum for each column. */
int64_t sum_down_scratch(Matrix matrix);
void sum_down(abba_call *call, Matrix matrix, float *out, float *scratch);

/* One sum for each row. With no scratch, sums are never split. */
int64_t sum_across_scratch(Matrix matrix);
void sum_across(abba_call *call, Matrix matrix, float *out, float *scratch);

/* The plain way: a thread adds each of `count` series. Series i starts at i × spacing and takes
 * every step-th value, `length` of them but none at or past `end`. */
struct Series {
    const float *values;
    int64_t count, spacing, length, step, end;
};
void sum_series(abba_call *call, Series series, float *out);

#endif
