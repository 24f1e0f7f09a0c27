#include "stages.h"

#include <benchmark/benchmark.h>

static void stages(benchmark::State &state) {
    while (state.KeepRunning())
        benchmark::DoNotOptimize(run_stages());
}

BENCHMARK(stages);
BENCHMARK_MAIN();
