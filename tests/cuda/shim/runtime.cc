/* The shim's memory, attributes and error texts. */
#include "cuda_runtime.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ShimSettings shim_settings = {INT32_MAX, 4, false};

namespace {

constexpr size_t MEMORY_BYTES = size_t{1} << 30;
uint64_t pinned[8];

} // namespace

const char *cudaGetErrorString(cudaError_t status) {
    static const char *const texts[] = {
        "no error", "out of memory", "invalid configuration argument",
        "threads disagree about a barrier or a shuffle", "invalid argument"};
    return texts[status];
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int /*device*/) {
    *value = attribute == cudaDevAttrMaxGridDimX ? shim_settings.max_blocks
                                                 : shim_settings.multiprocessors;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int /*device*/) {
    *properties = {"the test shim", 9, 0, shim_settings.multiprocessors, 4096, 2048, MEMORY_BYTES};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int size, int /*device*/) {
    snprintf(id, size, "0000:17:00.0");
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    *available = *total = MEMORY_BYTES;
    return cudaDeviceSynchronize();
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned /*flags*/) {
    *memory = pinned;
    return bytes <= sizeof pinned ? cudaSuccess : cudaErrorMemoryAllocation;
}

bool shim_is_host(const volatile void *address) {
    return address == pinned;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (posix_memalign(memory, 256, bytes) != 0)
        return cudaErrorMemoryAllocation;
    return cudaMemset(*memory, 0xff, bytes);
}

cudaError_t cudaFree(void *memory) {
    cudaError_t status = cudaDeviceSynchronize();
    free(memory);
    return status;
}

cudaError_t cudaMemset(void *memory, int byte, size_t bytes) {
    cudaError_t status = cudaDeviceSynchronize();
    memset(memory, byte, bytes);
    return status;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind /*kind*/) {
    cudaError_t status = cudaDeviceSynchronize();
    memcpy(to, from, bytes);
    return status;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind /*kind*/) {
    return shim_queue({}, false, [=] { memcpy(to, from, bytes); });
}
