/* The few driver functions that cudaGetDriverEntryPointByVersion gives on the shim. */
#ifndef TESTS_CUDA_SHIM_CUDATYPEDEFS_H
#define TESTS_CUDA_SHIM_CUDATYPEDEFS_H

#include "cuda_runtime.h"

enum CUresult { CUDA_SUCCESS };
using CUcontext = struct ShimContext *;
using PFN_cuCtxGetCurrent_v4000 = CUresult (*)(CUcontext *);
using PFN_cuCtxWaitEvent_v12050 = CUresult (*)(CUcontext, cudaEvent_t);
using PFN_cuCtxRecordEvent_v12050 = CUresult (*)(CUcontext, cudaEvent_t);

#endif
