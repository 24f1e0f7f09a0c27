#include "worker/gpu_state.h"

#include <dlfcn.h>

/* From NVIDIA's NVML API Reference. Its header is not in every toolkit. */
enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7, NVML_CLOCK_SM = 1, NVML_CLOCK_MEM = 2 };

static void *gpu;
static int (*get_clock)(void *gpu, int kind, unsigned *megahertz);
static int (*get_reasons)(void *gpu, unsigned long long *reasons);
static int (*get_processes)(void *gpu, unsigned *count, void *list);

static void *either(void *library, const char *name, const char *older_name) {
    return dlsym(library, name) ?: dlsym(library, older_name);
}

/* By its address, since NVML's numbering is not CUDA's. */
static void connect_to(const char *bus_id) {
    int (*start)(void), (*find)(const char *bus_id, void **gpu);
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    *(void **)&start = dlsym(library, "nvmlInit_v2");
    *(void **)&find = dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2");
    *(void **)&get_clock = dlsym(library, "nvmlDeviceGetClockInfo");
    *(void **)&get_reasons = either(library, "nvmlDeviceGetCurrentClocksEventReasons",
                                    "nvmlDeviceGetCurrentClocksThrottleReasons");
    *(void **)&get_processes = either(library, "nvmlDeviceGetComputeRunningProcesses_v3",
                                      "nvmlDeviceGetComputeRunningProcesses_v2");
    if (!start || !find || start() != NVML_SUCCESS || find(bus_id, &gpu) != NVML_SUCCESS)
        gpu = NULL;
}

static void read_clock(int kind, unsigned *lowest) {
    unsigned now = 0;
    if (get_clock && get_clock(gpu, kind, &now) == NVML_SUCCESS && (!*lowest || now < *lowest))
        *lowest = now;
}

void gpu_state_read(const char *bus_id, GpuState *state) {
    static bool tried;
    if (!tried && bus_id)
        connect_to(bus_id);
    tried = true;
    if (!gpu)
        return;
    read_clock(NVML_CLOCK_SM, &state->core_mhz);
    read_clock(NVML_CLOCK_MEM, &state->memory_mhz);
    unsigned long long reasons = 0;
    if (get_reasons && get_reasons(gpu, &reasons) == NVML_SUCCESS) {
        state->reasons |= reasons;
        state->reasons_known = true;
    }
    /* Counted and not named: in a container, NVML's process ids are not this process's kind. */
    unsigned processes = 0;
    if (get_processes && get_processes(gpu, &processes, NULL) == NVML_ERROR_INSUFFICIENT_SIZE)
        state->shared |= processes > 1;
}
