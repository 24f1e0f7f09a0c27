/* Part of abba_cuda.h: a clock that counts the work of every stream.
 *
 * Events in ABBA_STREAM miss a non-blocking stream's work, and run while the host is still
 * launching. So a gated interval opens with a kernel that spins until the host has queued all of
 * it, and each end is a fence for the whole context. Without the gate, the second event is
 * recorded once the device has fallen idle, so the time includes launching and that wait. */
#ifndef ABBA_CUDA_CLOCK_H
#define ABBA_CUDA_CLOCK_H

#if CUDART_VERSION >= 12050
#include <cudaTypedefs.h>
#endif

#define ABBA_CUDA_TRY_(call)                                      \
    do {                                                          \
        if (cudaError_t status_ = (call); status_ != cudaSuccess) \
            return status_;                                       \
    } while (0)

namespace {
namespace abba_cuda {

/* A call that waits for the device cannot return while the gate is shut, so it opens by itself. */
constexpr uint64_t GATE_LIMIT_NS = 20000000;

/* In host memory that the device can reach. */
struct Gate {
    volatile unsigned open, expired;
};

Gate *gate;
const char *no_gate; /* why it cannot be used, or NULL */
bool gated, gate_held;
cudaEvent_t started, stopped, finished;
double empty_ns; /* a gated interval with no work in it */

#ifdef __CUDACC__
__device__ uint64_t device_ns() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}
#endif

/* For so long, or until the gate, if one is given, is opened. */
__global__ void spin(Gate *until, uint64_t nanoseconds) {
    for (uint64_t start = device_ns(); device_ns() - start < nanoseconds;)
        if (until && until->open)
            return;
    if (until)
        until->expired = 1;
}

cudaError_t launch_spin(Gate *until, uint64_t nanoseconds, cudaStream_t stream) {
    cudaLaunchConfig_t config = {};
    config.gridDim = config.blockDim = dim3(1);
    config.stream = stream;
    return cudaLaunchKernelEx(&config, spin, until, nanoseconds);
}

cudaError_t delay(double nanoseconds, cudaStream_t stream) {
    return launch_spin(nullptr, static_cast<uint64_t>(nanoseconds), stream);
}

/* Fences are the driver's, from CUDA 12.5 on. The runtime finds them, so nothing links libcuda. */
#if CUDART_VERSION >= 12050
CUcontext context;
PFN_cuCtxWaitEvent_v12050 context_wait;
PFN_cuCtxRecordEvent_v12050 context_record;

template <typename Function> bool find(const char *name, Function *function) {
    void *address = nullptr;
    cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, 12050, cudaEnableDefault);
    *function = reinterpret_cast<Function>(address);
    return status == cudaSuccess && address;
}

bool find_fences() {
    PFN_cuCtxGetCurrent_v4000 current = nullptr;
    return find("cuCtxWaitEvent", &context_wait) && find("cuCtxRecordEvent", &context_record) &&
           find("cuCtxGetCurrent", &current) && current(&context) == CUDA_SUCCESS;
}

/* The runtime numbers its errors as the driver does. */
cudaError_t fence_after(cudaEvent_t event) {
    return static_cast<cudaError_t>(context_wait(context, event));
}

cudaError_t fence_before(cudaEvent_t event) {
    return static_cast<cudaError_t>(context_record(context, event));
}
#else
bool find_fences() {
    return false;
}

cudaError_t fence_after(cudaEvent_t) {
    return cudaErrorNotSupported;
}

cudaError_t fence_before(cudaEvent_t) {
    return cudaErrorNotSupported;
}
#endif

cudaError_t shut_gate() {
    gated = true;
    gate->open = 0;
    gate->expired = 0;
    ABBA_CUDA_TRY_(launch_spin(gate, GATE_LIMIT_NS, ABBA_STREAM));
    ABBA_CUDA_TRY_(cudaEventRecord(started, ABBA_STREAM));
    return fence_after(started);
}

/* An upload or a fill may still be under way, and a non-blocking stream would not wait for it. */
cudaError_t start_clock(bool with_gate) {
    gated = false;
    ABBA_CUDA_TRY_(cudaDeviceSynchronize());
    return with_gate ? shut_gate() : cudaEventRecord(started, ABBA_STREAM);
}

cudaError_t record_end() {
    ABBA_CUDA_TRY_(gated ? fence_before(finished) : cudaDeviceSynchronize());
    if (gated)
        ABBA_CUDA_TRY_(cudaStreamWaitEvent(ABBA_STREAM, finished, 0));
    return cudaEventRecord(stopped, ABBA_STREAM);
}

cudaError_t stop_clock(double *nanoseconds) {
    float milliseconds = 0;
    cudaError_t status = record_end();
    gate->open = 1;
    ABBA_CUDA_TRY_(cudaDeviceSynchronize());
    ABBA_CUDA_TRY_(status);
    ABBA_CUDA_TRY_(cudaEventElapsedTime(&milliseconds, started, stopped));
    gate_held = gated && !gate->expired;
    *nanoseconds = 1e6 * milliseconds - (gated ? empty_ns : 0);
    *nanoseconds = *nanoseconds > 0 ? *nanoseconds : 0;
    return cudaSuccess;
}

/* Without the first fence the work would be over before the clock starts, and without the second
 * the clock would stop before it is. */
bool gate_counts(cudaStream_t stream) {
    constexpr double WORK_NS = 200e3;
    double ns = 0;
    bool queued = delay(4 * WORK_NS, ABBA_STREAM) == cudaSuccess && shut_gate() == cudaSuccess &&
                  delay(WORK_NS, stream) == cudaSuccess;
    return stop_clock(&ns) == cudaSuccess && queued && gate_held && ns > 0.9 * WORK_NS;
}

/* A profiler, a sanitizer or CUDA_LAUNCH_BLOCKING may wait for each launch, the gate's too. */
const char *try_gate() {
    if (!find_fences())
        return "none: it needs a toolkit and a driver for CUDA 12.5";
    cudaStream_t stream = nullptr;
    bool works = false;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess) {
        for (int tries = 0; tries < 3 && !works; tries++)
            works = gate_counts(stream);
        cudaStreamDestroy(stream);
    }
    return works ? nullptr : "none: it failed its test here";
}

cudaError_t open_clock() {
    void *memory = nullptr;
    ABBA_CUDA_TRY_(cudaEventCreate(&started));
    ABBA_CUDA_TRY_(cudaEventCreate(&stopped));
    ABBA_CUDA_TRY_(cudaEventCreateWithFlags(&finished, cudaEventDisableTiming));
    ABBA_CUDA_TRY_(cudaHostAlloc(&memory, sizeof(Gate), cudaHostAllocMapped));
    gate = static_cast<Gate *>(memory);
    /* A first launch loads the code, which may wait for the device. */
    ABBA_CUDA_TRY_(delay(0, ABBA_STREAM));
    ABBA_CUDA_TRY_(cudaDeviceSynchronize());
    empty_ns = 0;
    no_gate = try_gate();
    double least = 0, ns = 0;
    for (int i = 0; !no_gate && i < 8; i++) {
        ABBA_CUDA_TRY_(start_clock(true));
        ABBA_CUDA_TRY_(stop_clock(&ns));
        least = i == 0 || ns < least ? ns : least;
    }
    empty_ns = least;
    return cudaDeviceSynchronize();
}

} // namespace abba_cuda
} // namespace

#endif
