/* What every CUDA version includes: the device, checked launches, and registration.
 *
 * Each module holds its own static CUDA runtime, and only one side's device is opened. All of
 * them meet in the primary context of device 0, which is what lets one side run on the other's
 * buffers and under its clock. So a version creates no context. `launch` uses the legacy default
 * stream. Offsets are int64_t whatever INDEX says. */
#ifndef KERNELS_CUDA_GPU_CUH
#define KERNELS_CUDA_GPU_CUH

#include <abba.h>
#include <cuda_runtime.h>
#include <math.h>

extern "C" const abba_device gpu_device;

constexpr int WARP = 32;
constexpr int BLOCK_THREADS = 256;

struct GpuLimits {
    int max_blocks; /* along x, the only grid dimension in use */
    int multiprocessors;
};

/* Valid after gpu_prepare. */
extern GpuLimits gpu_limits;

/* The prepare hook of a version that needs no scratch. */
const char *gpu_prepare(abba_call *call);
/* For a prepare hook, after gpu_prepare: points call->state at device memory for this many
 * floats, which gpu_release frees. */
const char *gpu_allocate_scratch(abba_call *call, int64_t count);
void gpu_release(abba_call *call);

/* NULL for success, or CUDA's words for the fault. */
const char *gpu_fault(cudaError_t status);
/* Fails the case with the shape of the launch and the cause. */
void gpu_fail_launch(abba_call *call, const cudaLaunchConfig_t &config, cudaError_t status);

/* The prepare hook of a version whose scratch, in floats, depends on the case. */
template <int64_t (*scratch)(const abba_call *)> const char *gpu_prepare_scratch(abba_call *call) {
    const char *fault = gpu_prepare(call);
    return fault ? fault : gpu_allocate_scratch(call, scratch(call));
}

#define GPU_VERSION_WITH(prepare_hook, operator_name, version_name, text, run_hook) \
    ABBA_VERSION(.op = operator_name, .name = version_name, .summary = text,        \
                 .device = &gpu_device, .prepare = prepare_hook, .run = run_hook,   \
                 .release = gpu_release)
#define GPU_VERSION(...) GPU_VERSION_WITH(gpu_prepare, __VA_ARGS__)

__host__ __device__ inline int64_t ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

__host__ __device__ inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

__host__ __device__ inline int64_t greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

inline float *floats(const abba_call *call, int buffer) {
    return static_cast<float *>(call->buffers[buffer]);
}

inline float *scratch_of(const abba_call *call) {
    return static_cast<float *>(call->state);
}

/* Launches a block for each tile, or as many as a grid may have: kernels step through their
 * tiles with FOR_EACH_TILE or FOR_EACH_INDEX. A refused launch fails the case. */
template <typename... Parameters, typename... Arguments>
void launch(abba_call *call, void (*kernel)(Parameters...), int64_t tiles, dim3 block,
            Arguments... arguments) {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(least(tiles, gpu_limits.max_blocks)));
    config.blockDim = block;
    cudaError_t status = cudaLaunchKernelEx(&config, kernel, arguments...);
    if (status != cudaSuccess)
        gpu_fail_launch(call, config, status);
}

/* Launches a thread for each of `count` indices. */
template <typename Kernel, typename... Arguments>
void launch_each(abba_call *call, Kernel kernel, int64_t count, Arguments... arguments) {
    launch(call, kernel, ceil_div(count, BLOCK_THREADS), BLOCK_THREADS, arguments...);
}

#define FOR_EACH_TILE(tile, count) \
    for (int64_t tile = blockIdx.x; tile < (count); tile += gridDim.x)

#define FOR_EACH_INDEX(index, count)                                                      \
    for (int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < (count); \
         index += int64_t{gridDim.x} * blockDim.x)

#endif
