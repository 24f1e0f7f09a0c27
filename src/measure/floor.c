#include "measure/floor.h"

#include "judge/summary.h"

#include <math.h>

/* Rates per nanosecond, set well above the best that is sold, so that only the impossible is
 * flagged. A core: 6 GHz, moving 256 bytes or doing 128 flops a cycle, and 250 GB/s from memory.
 * A GPU: 50 TB/s from its caches, 16 TB/s from memory and 400 TFLOP/s in float32. */
typedef struct {
    double cache_bytes, memory_bytes, flops;
} Rates;

static const Rates core = {1536, 250, 768}, gpu = {50e3, 16e3, 400e3};

void warn_if_under_floor(const Benchmark *benchmark, const char *label, const abba_work *work,
                         int threads, abba_caches caches, GPtrArray *warnings) {
    const Rates *rates = threads ? &core : &gpu;
    /* Threads may spread over several last-level caches, of a core or so each at the worst. */
    double cached = threads ? (double)(caches.l2 + caches.l3) * threads : 256e6;
    double bytes = work->bytes_read + work->bytes_written;
    double moving = fmax(bytes / rates->cache_bytes, (bytes - cached) / rates->memory_bytes);
    double floor = fmax(moving, work->flops / rates->flops) / MAX(threads, 1);
    double median = summarize(benchmark).median_ns;
    if (median < floor)
        warnings_add(warnings, WARNING_IMPLAUSIBLE, benchmark->name,
                     "%s%s%.4g ns is under the %.4g ns that its declared work must take on any "
                     "hardware: the work is not being done, or is declared wrongly",
                     label ?: "", label ? ": " : "", median, floor);
}
