// Each kind of case that Google Benchmark allows. $WORK times as much work goes into all of them,
// so that one executable serves both sides.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

static const int work = static_cast<int>(std::strtol(getenv("WORK") ?: "1", nullptr, 10));

static void stir(int64_t steps) {
    uint64_t value = 1;
    for (int64_t i = 0; i < steps; i++) {
        value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1;
        benchmark::DoNotOptimize(value);
    }
}

static void plain(benchmark::State &state) {
    while (state.KeepRunning())
        stir(1000L * work);
}

static void complex(benchmark::State &state) {
    plain(state);
    state.SetComplexityN(state.range(0));
}

static void pauses(benchmark::State &state) {
    while (state.KeepRunning()) {
        state.PauseTiming();
        stir(100000 / work);
        state.ResumeTiming();
        stir(50000L * work);
    }
}

static void manual(benchmark::State &state) {
    while (state.KeepRunning())
        state.SetIterationTime(1e-4 * work);
}

// No repetition under 0.15 s meets the cost.
static void flushes(benchmark::State &state) {
    for (int64_t count = 1; state.KeepRunning(); count++)
        state.SetIterationTime(1e-4 + (count % 1500 ? 0 : 0.15 * (work - 1)));
}

static void first_call(benchmark::State &state) {
    static int calls;
    while (state.KeepRunning())
        state.SetIterationTime(calls++ ? 1e-4 : 1e-4 * work);
}

static void sleeps(benchmark::State &state) {
    while (state.KeepRunning())
        std::this_thread::sleep_for(std::chrono::milliseconds(work));
}

static void helped(benchmark::State &state) {
    while (state.KeepRunning())
        std::thread(stir, 500000L * work).join();
}

static void dear_set_up(benchmark::State &state) {
    stir(5000000 / work);
    plain(state);
}

static void lazy(benchmark::State &state) {
    while (state.KeepRunning()) {
        [[maybe_unused]] static const bool ready = (stir(5000000 / work), true);
        stir(1000L * work);
    }
}

static void writes(benchmark::State &state) {
    int file = open("written", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (write(file, "x", 1) != 1)
        state.SkipWithError("cannot write");
    close(file);
    plain(state);
}

// Only the first iteration of a repetition gets dearer, which a long one hardly notices.
static void cold_start(benchmark::State &state) {
    for (int64_t first = 1; state.KeepRunning(); first = 0)
        stir(1000 + first * (work - 1) * 50000);
}

// One reading of its own puts abba's count of the timer's readings out of step.
static void reads_clock(benchmark::State &state) {
    static timespec once;
    if (!once.tv_nsec)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &once);
    plain(state);
}

// It fails if the other side is in the middle of a repetition.
static void locks(benchmark::State &state) {
    int file = open(".", O_RDONLY);
    if (flock(file, LOCK_EX | LOCK_NB) != 0)
        state.SkipWithError("locked");
    plain(state);
    close(file);
}

static void errs(benchmark::State &state) {
    state.SkipWithError("out of widgets");
}

static void crashes(benchmark::State &) {
    abort();
}

static void hangs(benchmark::State &state) {
    while (state.KeepRunning())
        pause();
}

BENCHMARK(plain);
BENCHMARK(plain)->Name("plain<a[1], (b|c)*>{2}+?^$.\\ 'd' \"e\"");
BENCHMARK(plain)->Name("fixed")->Iterations(100);
BENCHMARK(plain)->Name("repeated")->Repetitions(3);
BENCHMARK(plain)->Name("aggregated")->Repetitions(3)->ReportAggregatesOnly();
BENCHMARK(complex)->Arg(1)->Arg(2)->Complexity();
BENCHMARK(plain)->Name("threaded")->Threads(2);
BENCHMARK(pauses);
BENCHMARK(manual)->UseManualTime();
BENCHMARK(flushes)->UseManualTime();
BENCHMARK(first_call)->UseManualTime()->Iterations(1);
BENCHMARK(plain)->Name("twin");
BENCHMARK(sleeps)->Name("twin");
BENCHMARK(sleeps);
BENCHMARK(helped);
BENCHMARK(dear_set_up);
BENCHMARK(lazy);
BENCHMARK(writes);
BENCHMARK(cold_start);
BENCHMARK(reads_clock);
BENCHMARK(locks);
BENCHMARK(errs)->Name("bad/errs");
BENCHMARK(crashes)->Name("bad/crashes");
BENCHMARK(hangs)->Name("bad/hangs");

int main(int argc, char **argv) {
    std::printf("greetings from process %d\n", getpid());
    if (getenv("DEAF"))
        argc = 3;
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 1;
    benchmark::RunSpecifiedBenchmarks();
}
