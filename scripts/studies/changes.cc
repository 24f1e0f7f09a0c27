// Changes that short turns could get wrong, for scripts/studies/gbench_study.py. -DAFTER=1 makes
// them.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <random>
#include <thread>
#include <vector>

#ifndef AFTER
#define AFTER 0
#endif

static int64_t cache_bytes(int64_t level) {
    for (const auto &cache : benchmark::CPUInfo::Get().caches)
        if (cache.level == level && cache.type != "Instruction")
            return cache.size;
    return int64_t{2048} << (4 * level);
}

static uint64_t stir(uint64_t value, int64_t steps) {
    for (int64_t i = 0; i < steps; i++)
        value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1;
    return value;
}

// A table that is built once grows from a quarter of a cache to a half, and saves some lookups.
static void table(benchmark::State &state) {
    static const std::vector<uint32_t> words(cache_bytes(state.range(0)) / (AFTER ? 8 : 16), 1);
    uint64_t value = 1;
    while (state.KeepRunning()) {
        for (int i = 0; i < (AFTER ? 800 : 1000); i++)
            value = stir(value, 1) + words[(value >> 32) * words.size() >> 32];
        benchmark::DoNotOptimize(value);
    }
}
BENCHMARK(table)->ArgName("cache")->DenseRange(1, 3);

// A filter of the same numbers loses a branch, which a processor can learn by heart.
static void branch(benchmark::State &state) {
    std::vector<uint32_t> numbers(4000), kept(numbers.size());
    std::generate(numbers.begin(), numbers.end(), std::mt19937(numbers.size()));
    while (state.KeepRunning()) {
        size_t count = 0;
        for (uint32_t number : numbers) {
            if (AFTER || number & 1)
                kept[count] = number, count += number & 1;
        }
        benchmark::DoNotOptimize(count);
        benchmark::ClobberMemory();
    }
}
BENCHMARK(branch);

// A memo starts empty in each repetition, and pays only once it has filled.
static void memo(benchmark::State &state) {
    std::vector<uint64_t> known(AFTER ? 8192 : 0);
    for (uint64_t key = 0; state.KeepRunning(); key = (key + 1) % 8192) {
        if (AFTER && !known[key])
            known[key] = stir(key, 110);
        benchmark::DoNotOptimize(AFTER ? stir(known[key], 50) : stir(key, 100));
    }
}
BENCHMARK(memo);

// Some work gives way to a wait that is longer.
static void waiting(benchmark::State &state) {
    for (uint64_t value = 1; state.KeepRunning(); benchmark::DoNotOptimize(value)) {
        value = stir(value, AFTER ? 100000 : 200000);
        if (AFTER)
            std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
}
BENCHMARK(waiting)->UseRealTime();

// A second thread takes half of the work.
static void threads(benchmark::State &state) {
    auto half = [] {
        uint64_t value = 1;
        benchmark::DoNotOptimize(value);
        benchmark::DoNotOptimize(stir(value, 1000000));
    };
    while (state.KeepRunning()) {
        std::thread helper = AFTER ? std::thread(half) : std::thread();
        half();
        AFTER ? helper.join() : half();
    }
}
BENCHMARK(threads)->UseRealTime();

BENCHMARK_MAIN();
