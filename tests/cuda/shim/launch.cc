/* Runs a grid: each thread of a block is a fiber, which runs until it must wait for others. */
#include "launch.h"
#include "fiber.h"
#include "settings.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr int WARP_SIZE = 32;

enum State { READY, AT_BARRIER, AT_SHUFFLE, FINISHED };

struct Thread {
    State state;
    unsigned distance; /* of its shuffle */
    double offered;
    double received;
};

Thread threads[MAX_FIBERS];
int current;
void (*kernel_body)(void *);
void *kernel_context;
bool faulted;

int64_t volume(dim3 size) {
    return int64_t{size.x} * size.y * size.z;
}

dim3 position(int64_t index, dim3 size) {
    return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
            static_cast<unsigned>(index / size.x / size.y)};
}

int64_t in_order(int64_t step, int64_t count) {
    return shim_settings.backwards ? count - 1 - step : step;
}

bool fits(dim3 size, dim3 limit) {
    return size.x >= 1 && size.y >= 1 && size.z >= 1 && size.x <= limit.x && size.y <= limit.y &&
           size.z <= limit.z;
}

void wait_as(State state) {
    threads[current].state = state;
    fiber_yield();
}

void thread_entry() {
    for (;;) {
        kernel_body(kernel_context);
        wait_as(FINISHED);
    }
}

/* Wakes the threads of a group that wait in this state, and says whether there were any. If some
 * do not, that is a fault, but the rest still go on so that every fiber comes to its end. */
bool wake(Thread *group, int count, State state) {
    int waiting = 0;
    for (int i = 0; i < count; i++)
        if (group[i].state == state) {
            group[i].state = READY;
            waiting++;
        }
    faulted |= waiting != 0 && waiting != count;
    return waiting != 0;
}

/* Runs a warp as far as it can go alone, so that warps drift as far apart as barriers allow. */
void run_warp(int first, int lanes) {
    Thread *warp = &threads[first];
    do {
        for (int step = 0; step < lanes; step++) {
            current = first + static_cast<int>(in_order(step, lanes));
            threadIdx = position(current, blockDim);
            if (threads[current].state == READY)
                fiber_resume(current, thread_entry);
        }
        for (int lane = 0; lane < lanes; lane++) {
            unsigned source = lane + warp[lane].distance;
            warp[lane].received = warp[source < WARP_SIZE ? source : lane].offered;
            faulted |= warp[lane].state == AT_SHUFFLE && lanes != WARP_SIZE;
        }
    } while (wake(warp, lanes, AT_SHUFFLE));
}

void run_block(int count) {
    int warps = (count + WARP_SIZE - 1) / WARP_SIZE;
    for (int i = 0; i < count; i++)
        threads[i] = {};
    do {
        for (int step = 0; step < warps; step++) {
            int first = static_cast<int>(in_order(step, warps)) * WARP_SIZE;
            run_warp(first, count - first < WARP_SIZE ? count - first : WARP_SIZE);
        }
    } while (wake(threads, count, AT_BARRIER));
}

} // namespace

void __syncthreads() {
    wait_as(AT_BARRIER);
}

double __shfl_down_sync(unsigned mask, double value, unsigned distance) {
    faulted |= mask != 0xffffffffU;
    threads[current].offered = value;
    threads[current].distance = distance;
    wait_as(AT_SHUFFLE);
    return threads[current].received;
}

/* From "Technical Specifications per Compute Capability" in the CUDA C++ Programming Guide. */
bool within_limits(const cudaLaunchConfig_t &config) {
    return fits(config.gridDim, dim3(shim_settings.max_blocks, 65535, 65535)) &&
           fits(config.blockDim, dim3(1024, 1024, 64)) && volume(config.blockDim) <= 1024 &&
           config.dynamicSmemBytes <= size_t{48} << 10;
}

cudaError_t run_grid(const ShimKernel &kernel) {
    gridDim = kernel.config.gridDim;
    blockDim = kernel.config.blockDim;
    kernel_body = kernel.body;
    kernel_context = kernel.context;
    faulted = false;
    for (int64_t step = 0; step < volume(gridDim) && !faulted; step++) {
        blockIdx = position(in_order(step, volume(gridDim)), gridDim);
        run_block(static_cast<int>(volume(blockDim)));
    }
    return faulted ? cudaErrorLaunchFailure : cudaSuccess;
}
