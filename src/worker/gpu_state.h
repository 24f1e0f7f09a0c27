/* What NVML says of an NVIDIA GPU, where its library loads. */
#ifndef WORKER_GPU_STATE_H
#define WORKER_GPU_STATE_H

#include "worker/protocol.h"

/* Adds one reading of the GPU at that PCI address to `state`. Without NVML it adds nothing. */
void gpu_state_read(const char *bus_id, GpuState *state);

#endif
