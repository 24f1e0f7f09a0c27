/* Stands in for CUDA's header, so that a C++ compiler can run the kernels' own source on the CPU.
 * For tests only: its clock is a counter, and nothing here says how fast anything is.
 *
 * Blocks run one after another, and a block's threads take turns on one CPU thread. A launch past
 * CUDA's limits is refused as CUDA would refuse it. So is one whose threads wait at a barrier or
 * a shuffle that some other thread never reaches, which CUDA leaves undefined. */
#ifndef TESTS_CUDA_SHIM_CUDA_RUNTIME_H
#define TESTS_CUDA_SHIM_CUDA_RUNTIME_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __launch_bounds__(...)
#define CUDART_VERSION 13000
#define __CUDACC_VER_MAJOR__ 0
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

/* The shim is one library, which all the modules of a process share as they would a driver. */
#pragma GCC visibility push(default)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}
};

/* The shim is built to trap on a misaligned access, as a GPU does. Copies are written out
 * because clang checks no implicit one. */
struct alignas(16) float4 {
    float x, y, z, w;
    float4(float first, float second, float third, float fourth)
        : x(first), y(second), z(third), w(fourth) {}
    float4(const float4 &other) : float4(other.x, other.y, other.z, other.w) {}
    float4 &operator=(const float4 &other) {
        x = other.x, y = other.y, z = other.z, w = other.w;
        return *this;
    }
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

void __syncthreads();
/* For whole warps only. A double holds any float or int exactly. */
double __shfl_down_sync(unsigned mask, double value, unsigned distance);

inline uint64_t __umul64hi(uint64_t a, uint64_t b) {
    return static_cast<uint64_t>(__uint128_t{a} * b >> 64);
}

inline int __float_as_int(float value) {
    return __builtin_bit_cast(int, value);
}

inline float rsqrtf(float value) {
    return 1 / sqrtf(value);
}

struct float2 {
    float x, y;
};
struct double2 {
    double x, y;
};
struct uint4 {
    unsigned x, y, z, w;
};

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidConfiguration,
    cudaErrorLaunchFailure,
    cudaErrorInvalidValue
};
enum cudaDeviceAttr { cudaDevAttrMaxGridDimX, cudaDevAttrMultiProcessorCount };
enum cudaMemcpyKind { cudaMemcpyDeviceToDevice, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaLimit { cudaLimitPersistingL2CacheSize };
enum cudaStreamAttrID { cudaStreamAttributeAccessPolicyWindow };
enum { cudaEnableDefault, cudaStreamNonBlocking, cudaEventDisableTiming, cudaHostAllocMapped };

using cudaStream_t = struct ShimStream *;
using cudaEvent_t = struct ShimEvent *;
#define cudaStreamLegacy (reinterpret_cast<cudaStream_t>(1))

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
};

struct cudaDeviceProp {
    char name[32];
    int major, minor, multiProcessorCount, l2CacheSize, persistingL2CacheMaxSize;
    size_t totalGlobalMem;
};

struct cudaStreamAttrValue {
    struct {
        void *base_ptr;
        size_t num_bytes;
    } accessPolicyWindow;
};

const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetPCIBusId(char *id, int size, int device);
cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
/* New memory is full of NaNs. */
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMemset(void *memory, int byte, size_t bytes);
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);

cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             int flags);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue *value);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value);
cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaCtxResetPersistingL2Cache();

/* For kernels: the device's timer, and a way to take time. */
uint64_t device_ns();
void shim_spend(double nanoseconds);

/* body(context) is called once for each thread of the grid. */
struct ShimKernel {
    cudaLaunchConfig_t config;
    void (*body)(void *);
    void *context;
    bool reads_host;
};
cudaError_t shim_launch(ShimKernel kernel, size_t context_bytes);
bool shim_is_host(const volatile void *address);

#pragma GCC visibility pop

/* Each module has its own, as with a static runtime. */
inline cudaError_t shim_last_error;

inline cudaError_t cudaGetLastError() {
    cudaError_t status = shim_last_error;
    shim_last_error = cudaSuccess;
    return status;
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, 0);
}

template <typename Thread>
cudaError_t shim_queue(const cudaLaunchConfig_t &config, bool reads_host, Thread thread) {
    auto body = [](void *context) { (*static_cast<Thread *>(context))(); };
    cudaError_t status = shim_launch({config, body, &thread, reads_host}, sizeof thread);
    return status == cudaSuccess ? status : shim_last_error = status;
}

template <typename Argument> bool shim_points_to_host(Argument argument) {
    if constexpr (requires { shim_is_host(argument); })
        return shim_is_host(argument);
    return false;
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments... arguments) {
    static_assert((0 + ... + sizeof(Parameters)) <= 4096, "too many bytes of kernel parameters");
    return shim_queue(*config, (false || ... || shim_points_to_host(arguments)),
                      [=] { kernel(arguments...); });
}

/* kernel<<<blocks, threads, bytes, stream>>> */
template <typename Kernel>
auto shim_chevrons(Kernel kernel, dim3 blocks, dim3 threads, size_t bytes = 0,
                   cudaStream_t stream = nullptr) {
    return [=](auto... arguments) {
        cudaLaunchConfig_t config = {blocks, threads, bytes, stream};
        cudaLaunchKernelEx(&config, kernel, arguments...);
    };
}

#endif
