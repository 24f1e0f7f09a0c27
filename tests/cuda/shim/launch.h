/* Runs one grid, at once. */
#ifndef TESTS_CUDA_SHIM_LAUNCH_H
#define TESTS_CUDA_SHIM_LAUNCH_H

#include "cuda_runtime.h"

bool within_limits(const cudaLaunchConfig_t &config);
cudaError_t run_grid(const ShimKernel &kernel);

#endif
