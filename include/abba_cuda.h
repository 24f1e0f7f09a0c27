/* abba_cuda.h: include this in place of abba.h in a .cu file. It supplies `abba_gpu`, which is CUDA
 * device 0 (CUDA_VISIBLE_DEVICES chooses it), and makes ABBA_KERNEL's version one for that device.
 * A version written with ABBA_VERSION says `.device = &abba_gpu`.
 *
 * A version's hooks run on the host, and its buffers are device addresses. An operator's hooks get
 * host addresses. Both sides share the primary context, so a version makes no other. */
#ifndef ABBA_CUDA_H
#define ABBA_CUDA_H

#include <abba.h>
#include <cuda_runtime.h>
#include <stdarg.h>
#include <stdio.h>

/* The stream to launch in, and to give a library. It is the one that <<<blocks, threads>>> means.
 * Work in any other stream is timed too. */
#define ABBA_STREAM cudaStreamLegacy

#include "abba_cuda/cache.h"
#include "abba_cuda/clock.h"

namespace {
namespace abba_cuda {

const char *fault(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

__attribute__((format(printf, 3, 4))) void note_as(abba_note note, const char *key,
                                                   const char *format, ...) {
    char text[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    note(key, text);
}

/* The runtime knows only which CUDA the driver is for; the kernel module knows its release. */
void note_driver(abba_note note, int cuda) {
    char release[32] = "";
    if (FILE *file = fopen("/sys/module/nvidia/version", "re")) {
        if (fscanf(file, "%31s", release) != 1)
            release[0] = '\0';
        fclose(file);
    }
    note_as(note, "driver", "%s%sfor CUDA %d.%d", release, *release ? " " : "", cuda / 1000,
            cuda % 1000 / 10);
}

const char *open_device(abba_note note) {
    static char message[200];
    int driver = 0;
    cudaDeviceProp device = {};
    cudaError_t status = cudaDriverGetVersion(&driver);
    if (status == cudaSuccess && driver == 0)
        return "no NVIDIA driver is installed";
    /* Since CUDA 12 this also makes the primary context, so nothing timed pays for that. */
    if (status == cudaSuccess)
        status = cudaSetDevice(0);
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(&device, 0);
    if (status == cudaSuccess)
        status = open_clock();
    if (status != cudaSuccess) {
        snprintf(message, sizeof message, "no usable NVIDIA GPU: %s", fault(status));
        return message;
    }
    open_cache(device);
    note("gpu", device.name);
    note_as(note, "gpu-capability", "%d.%d", device.major, device.minor);
    note_as(note, "gpu-multiprocessors", "%d", device.multiProcessorCount);
    note_as(note, "gpu-l2-bytes", "%d", device.l2CacheSize);
    note_as(note, "gpu-memory-bytes", "%zu", device.totalGlobalMem);
    note("gpu-gate", no_gate ? no_gate : "works");
    note_driver(note, driver);
    return nullptr;
}

int64_t free_bytes() {
    size_t available = 0, total = 0;
    return cudaMemGetInfo(&available, &total) == cudaSuccess ? static_cast<int64_t>(available) : 0;
}

const char *bus_id() {
    static char id[32];
    return cudaDeviceGetPCIBusId(id, sizeof id, 0) == cudaSuccess ? id : nullptr;
}

constexpr abba_device table() {
    abba_device device = {};
    device.name = "gpu";
    device.open = open_device;
    device.free_bytes = free_bytes;
    device.allocate = [](void **memory, size_t bytes) { return fault(cudaMalloc(memory, bytes)); };
    device.release = [](void *memory) { return fault(cudaFree(memory)); };
    device.set = [](void *memory, int byte, size_t bytes) {
        return fault(cudaMemset(memory, byte, bytes));
    };
    device.upload = [](void *memory, const void *host, size_t bytes) {
        return fault(cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice));
    };
    device.download = [](void *host, const void *memory, size_t bytes) {
        return fault(cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost));
    };
    device.flush_caches = [] { return fault(flush_cache()); };
    device.start_clock = [] { return fault(start_clock(false)); };
    device.stop_clock = [](double *nanoseconds) { return fault(stop_clock(nanoseconds)); };
    device.start_gated = [] { return fault(start_clock(!no_gate)); };
    device.gate_held = [] { return static_cast<int>(gate_held); };
    device.delay = [](double nanoseconds) { return fault(delay(nanoseconds, ABBA_STREAM)); };
    device.choose_side = choose_side;
    device.launch_error = [] { return fault(cudaGetLastError()); };
    device.bus_id = bus_id;
    return device;
}

} // namespace abba_cuda

constexpr abba_device abba_gpu __attribute__((unused)) = abba_cuda::table();

} // namespace

/* CUDA's own types, for the short form. cuComplex is a float2. */
struct __half;
struct __nv_bfloat16;
ABBA_OVERLOAD_(__half, ABBA_F16)
ABBA_OVERLOAD_(__nv_bfloat16, ABBA_BF16)
ABBA_OVERLOAD_(float2, ABBA_C64)
ABBA_OVERLOAD_(double2, ABBA_C128)

#undef ABBA_KERNEL_DEVICE_
#define ABBA_KERNEL_DEVICE_ (&abba_gpu)

static inline void abba_report_cuda(abba_note note) {
    abba_cuda::note_as(note, "toolkit", "CUDA %d.%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__,
                       __CUDACC_VER_BUILD__);
#ifdef ABBA_CUDA_FLAGS
    note("cuda-flags", ABBA_CUDA_FLAGS);
#endif
}

static inline void abba_report_cuda_build(abba_note note) {
    abba_report_build(note);
    abba_report_cuda(note);
}

#undef ABBA_MODULE
#define ABBA_MODULE() ABBA_MODULE_WITH(INT64_MAX, abba_report_cuda_build)

#endif
