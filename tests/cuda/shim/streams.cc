/* Streams, events and persisting L2 lines, by the rules of NVIDIA's "Stream synchronization
 * behavior", "API synchronization behavior" and "L2 Cache Control", on a clock that is a counter.
 *
 * Once the device is set, work is queued, and done when the host waits. A launch costs the host
 * LAUNCH_NS, and the device KERNEL_NS and whatever its first thread spends.
 *
 * $SHIM_DRIVER is the driver's CUDA version, and $SHIM_BROKEN names a fence that does nothing. */
#include "cudaTypedefs.h"
#include "launch.h"

#include <stdlib.h>
#include <string.h>

struct ShimStream {
    bool non_blocking;
    double free_ns;
    cudaStreamAttrValue attribute;
};

struct ShimEvent {
    bool untimed;
    double ns;
};

namespace {

constexpr double LAUNCH_NS = 4000, KERNEL_NS = 1500, EVENT_NS = 1000, WAKE_NS = 8000;
constexpr int QUEUE_DEPTH = 1024, MOST_STREAMS = 64, MOST_EVENTS = 64;

enum Kind { KERNEL, RECORD, WAIT, RECORD_ALL, WAIT_ALL };

struct Work {
    ShimStream *stream;
    ShimEvent *event;
    double queued_ns;
    ShimKernel kernel;
    Kind kind;
    bool has_window;
};

ShimStream streams[MOST_STREAMS];
ShimEvent events[MOST_EVENTS];
Work queue[QUEUE_DEPTH];
int stream_count = 1, event_count, queued;
bool is_set, lines_persist;
size_t set_aside;
double host_ns, fence_ns, kernel_ns;
const Work *running;
cudaError_t sticky;

ShimStream *stream_of(cudaStream_t stream) {
    return stream && stream != cudaStreamLegacy ? stream : &streams[0];
}

double latest(bool with_non_blocking) {
    double ns = 0;
    for (int i = 0; i < stream_count; i++)
        if (with_non_blocking || !streams[i].non_blocking)
            ns = fmax(ns, streams[i].free_ns);
    return ns;
}

double start_of(const Work &work) {
    double others = work.stream == &streams[0]  ? latest(false)
                    : work.stream->non_blocking ? 0
                                                : streams[0].free_ns;
    return fmax(fmax(work.queued_ns, fence_ns), fmax(work.stream->free_ns, others));
}

/* A kernel that watches the host's memory sees it as it is now, so it cannot end any earlier. */
void run_kernel(const Work &work) {
    running = &work;
    kernel_ns = fmax(start_of(work), work.kernel.reads_host ? host_ns : 0);
    if (sticky == cudaSuccess)
        sticky = run_grid(work.kernel);
    free(work.kernel.context);
    work.stream->free_ns = kernel_ns + KERNEL_NS;
    running = nullptr;
}

void drain() {
    for (const Work *work = queue; work < queue + queued; work++) {
        if (work->kind == KERNEL)
            run_kernel(*work);
        else if (work->kind == RECORD)
            work->event->ns = work->stream->free_ns = start_of(*work) + EVENT_NS;
        else if (work->kind == WAIT)
            work->stream->free_ns = fmax(start_of(*work), work->event->ns);
        else if (work->kind == RECORD_ALL)
            work->event->ns = fmax(work->queued_ns, latest(true));
        else
            fence_ns = fmax(fence_ns, work->event->ns);
    }
    queued = 0;
}

cudaError_t add(Kind kind, cudaStream_t stream, ShimEvent *event, ShimKernel kernel = {}) {
    if (queued == QUEUE_DEPTH)
        cudaDeviceSynchronize();
    host_ns += kind == KERNEL ? LAUNCH_NS : 0;
    ShimStream *own = stream_of(stream);
    queue[queued++] = {own,    event, host_ns,
                       kernel, kind,  own->attribute.accessPolicyWindow.num_bytes > 0};
    return sticky;
}

bool is_broken(const char *fence) {
    const char *broken = getenv("SHIM_BROKEN");
    return broken && strcmp(broken, fence) == 0;
}

CUresult current_context(CUcontext *context) {
    *context = nullptr;
    return CUDA_SUCCESS;
}

CUresult context_wait(CUcontext /*context*/, cudaEvent_t event) {
    if (!is_broken("cuCtxWaitEvent"))
        add(WAIT_ALL, nullptr, event);
    return CUDA_SUCCESS;
}

CUresult context_record(CUcontext /*context*/, cudaEvent_t event) {
    add(is_broken("cuCtxRecordEvent") ? RECORD : RECORD_ALL, nullptr, event);
    return CUDA_SUCCESS;
}

} // namespace

cudaError_t shim_launch(ShimKernel kernel, size_t context_bytes) {
    if (!within_limits(kernel.config))
        return cudaErrorInvalidConfiguration;
    if (!is_set)
        return run_grid(kernel);
    void *copy = malloc(context_bytes);
    if (!copy)
        return cudaErrorMemoryAllocation;
    kernel.context = memcpy(copy, kernel.context, context_bytes);
    cudaError_t status = add(KERNEL, kernel.config.stream, nullptr, kernel);
    return getenv("CUDA_LAUNCH_BLOCKING") ? cudaDeviceSynchronize() : status;
}

uint64_t device_ns() {
    kernel_ns += 500;
    return static_cast<uint64_t>(kernel_ns);
}

/* Persisting lines halve the time of work that has their window, and crowd out any other. */
void shim_spend(double nanoseconds) {
    if (!running || threadIdx.x || blockIdx.x)
        return;
    kernel_ns += nanoseconds * (!lines_persist ? 1 : running->has_window ? 0.5 : 1.5);
    lines_persist |= running->has_window && set_aside > 0;
}

cudaError_t cudaSetDevice(int /*device*/) {
    is_set = true;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
    drain();
    host_ns = fmax(host_ns, latest(true)) + WAKE_NS;
    return sticky;
}

cudaError_t cudaDriverGetVersion(int *version) {
    const char *given = getenv("SHIM_DRIVER");
    *version = given ? static_cast<int>(strtol(given, nullptr, 10)) : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             int /*flags*/) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    *function = strcmp(name, "cuCtxGetCurrent") == 0    ? reinterpret_cast<void *>(current_context)
                : strcmp(name, "cuCtxWaitEvent") == 0   ? reinterpret_cast<void *>(context_wait)
                : strcmp(name, "cuCtxRecordEvent") == 0 ? reinterpret_cast<void *>(context_record)
                                                        : nullptr;
    return static_cast<int>(version) > driver ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    if (stream_count == MOST_STREAMS)
        return cudaErrorMemoryAllocation;
    *stream = &streams[stream_count++];
    (*stream)->non_blocking = flags & cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) {
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return add(WAIT, stream, event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    if (event_count == MOST_EVENTS)
        return cudaErrorMemoryAllocation;
    *event = &events[event_count++];
    (*event)->untimed = flags & cudaEventDisableTiming;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return add(RECORD, stream, event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    *milliseconds = static_cast<float>((end->ns - start->ns) / 1e6);
    return queued || start->untimed || end->untimed ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID /*id*/,
                                   cudaStreamAttrValue *value) {
    *value = stream_of(stream)->attribute;
    return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID /*id*/,
                                   const cudaStreamAttrValue *value) {
    stream_of(stream)->attribute = *value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit /*limit*/) {
    *value = set_aside;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t value) {
    set_aside = value;
    return cudaSuccess;
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    lines_persist = false;
    return cudaSuccess;
}
