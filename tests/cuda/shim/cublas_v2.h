/* The few cuBLAS calls that the yardstick makes, as one thread's work. */
#ifndef TESTS_CUDA_SHIM_CUBLAS_V2_H
#define TESTS_CUDA_SHIM_CUBLAS_V2_H

#include "cuda_runtime.h"

enum cublasStatus_t { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE };
enum { CUBLAS_OP_N, CUBLAS_DEFAULT_MATH };
using cublasHandle_t = void *;

inline const char *cublasGetStatusString(cublasStatus_t /*status*/) {
    return "CUBLAS_STATUS_INVALID_VALUE";
}

inline cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    *handle = static_cast<void *>(handle);
    return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, int /*mode*/) {
    return CUBLAS_STATUS_SUCCESS;
}

inline cublasStatus_t cublasSgemm_64(cublasHandle_t /*handle*/, int /*a_op*/, int /*b_op*/,
                                     int64_t m, int64_t n, int64_t k, const float *alpha,
                                     const float *a, int64_t lda, const float *b, int64_t ldb,
                                     const float *beta, float *c, int64_t ldc) {
    if (lda < m || ldb < k || ldc < m || *alpha != 1 || *beta != 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    shim_queue({.gridDim = 1, .blockDim = 1}, false, [=] {
        for (int64_t i = 0; i < m * n; i++) {
            double sum = 0;
            for (int64_t l = 0; l < k; l++)
                sum += double{a[i % m + l * lda]} * b[l + i / m * ldb];
            c[i % m + i / m * ldc] = static_cast<float>(sum);
        }
    });
    return CUBLAS_STATUS_SUCCESS;
}

#endif
