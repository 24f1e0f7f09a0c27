/* example: y[i] is the mean of x[i], x[i + 1] and x[i + 2]. Put your own code in kernel(). */
#include <abba_cuda.h>

__global__ void kernel(float *y, const float *x, int64_t n) {
    int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = (x[i] + x[i + 1] + x[i + 2]) / 3;
}

/* The suite gives n. x has n + 2 seeded values, and y must be right to within 1e-6. */
#define ARGUMENTS ABBA_SIZE(n), ABBA_IN(float, x, n + 2), ABBA_OUT(float, y, n, .absolute = 1e-6)

/* Optional, and run on the host: without a model, the two sides' outputs are compared. */
static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS);
    for (int64_t k = 0; k < n; k++)
        y[k] = (float)(((double)x[k] + x[k + 1] + x[k + 2]) / 3.0);
}

/* Here x and y are on the GPU. Launch and return: abba does the waiting, and checks for errors. */
ABBA_KERNEL(example, (ARGUMENTS), .model = model, .items = "n") {
    kernel<<<(n + 255) / 256, 256, 0, ABBA_STREAM>>>(y, x, n);
}
ABBA_MODULE();
