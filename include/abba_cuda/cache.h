/* Part of abba_cuda.h: flushes the L2 cache, and keeps each side's persisting set-up to itself. */
#ifndef ABBA_CUDA_CACHE_H
#define ABBA_CUDA_CACHE_H

namespace {
namespace abba_cuda {

/* What a side can set that would outlast its turn. */
struct Persistence {
    size_t set_aside;
    cudaStreamAttrValue window; /* of ABBA_STREAM */
};

Persistence untouched, of_side[2];
int present_side = -1;
bool can_persist;
uint4 *flush_area;
size_t flush_quads;

/* Under MIG or MPS these calls may be refused, and then a side's own were refused as well. */
Persistence read_persistence() {
    Persistence now = {};
    cudaDeviceGetLimit(&now.set_aside, cudaLimitPersistingL2CacheSize);
    cudaStreamGetAttribute(ABBA_STREAM, cudaStreamAttributeAccessPolicyWindow, &now.window);
    return now;
}

void open_cache(const cudaDeviceProp &device) {
    flush_quads = 2 * static_cast<size_t>(device.l2CacheSize) / sizeof(uint4);
    can_persist = device.persistingL2CacheMaxSize > 0;
    if (can_persist)
        untouched = of_side[0] = of_side[1] = read_persistence();
}

/* A side keeps its set-aside from case to case, but a window goes with its case's buffers. */
void choose_side(int side) {
    if (!can_persist || side == present_side)
        return;
    cudaDeviceSynchronize();
    Persistence now = read_persistence();
    if (present_side >= 0)
        of_side[present_side] = now;
    present_side = side;
    if (side < 0)
        of_side[0].window = of_side[1].window = untouched.window;
    const Persistence &wanted = side < 0 ? untouched : of_side[side];
    if (now.window.accessPolicyWindow.num_bytes || wanted.window.accessPolicyWindow.num_bytes)
        cudaStreamSetAttribute(ABBA_STREAM, cudaStreamAttributeAccessPolicyWindow, &wanted.window);
    cudaCtxResetPersistingL2Cache();
    if (now.set_aside != wanted.set_aside)
        cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, wanted.set_aside);
    cudaGetLastError();
}

/* The area holds zeros, so the store never happens: it only keeps the load. */
__global__ void read_through(uint4 *area, size_t quads) {
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < quads && (area[i].x | area[i].y | area[i].z | area[i].w))
        area[i].x = 0;
}

/* Reads twice the cache's size. Writing it would leave dirty lines for the timed call to write
 * back. Persisting lines would survive either. */
cudaError_t flush_cache() {
    constexpr unsigned THREADS = 256;
    cudaError_t status = cudaSuccess;
    if (!flush_area) {
        void *memory = nullptr;
        status = cudaMalloc(&memory, flush_quads * sizeof(uint4));
        flush_area = static_cast<uint4 *>(memory);
        if (status == cudaSuccess)
            status = cudaMemset(flush_area, 0, flush_quads * sizeof(uint4));
    }
    if (can_persist)
        cudaCtxResetPersistingL2Cache();
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(flush_quads / THREADS + 1));
    config.blockDim = dim3(THREADS);
    config.stream = ABBA_STREAM;
    return status == cudaSuccess
               ? cudaLaunchKernelEx(&config, read_through, flush_area, flush_quads)
               : status;
}

} // namespace abba_cuda
} // namespace

#endif
