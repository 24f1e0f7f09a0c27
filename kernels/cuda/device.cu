/* The device and the descriptor of a module of CUDA versions. Their operators are in the built-in
 * module. */
#include "cuda/gpu.cuh"

#include <abba_cuda.h>

const abba_device gpu_device = abba_cuda::table();

ABBA_MODULE_WITH(INT64_MAX, abba_report_cuda);
