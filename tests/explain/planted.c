/* A command, or with -DMODULE a module, in which `guilty` does WORK times as much as `innocent`,
 * and makes WORK allocations. A command runs it in a second thread, with signals blocked. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef WORK
#define WORK 1
#endif

#ifdef MODULE
enum { STEPS = 2000 };
#else
enum { STEPS = 500000 };
#endif

static volatile uint64_t sink;
static void *volatile kept;

static inline __attribute__((always_inline)) uint64_t stir(uint64_t state) {
    state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9U + 1;
    return (state ^ state >> 31) * 0x94d049bb133111ebU + 1;
}

__attribute__((noinline)) static void innocent(void) {
    uint64_t state = sink;
    for (int i = 0; i < STEPS; i++)
        state = stir(state);
    sink = state;
}

__attribute__((noinline)) static void *guilty(void *unused) {
    for (int i = 0; i < WORK; i++)
        free(kept = malloc(1000));
    uint64_t state = sink;
    for (int i = 0; i < WORK * STEPS; i++)
        state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9U + 1;
    sink = state;
    return unused;
}

#ifdef MODULE
#include <abba.h>

ABBA_KERNEL(planted, (ABBA_SIZE(n), ABBA_IN(float, x, n), ABBA_OUT(float, y, n))) {
    innocent();
    guilty(NULL);
    for (int64_t i = 0; i < n; i++)
        y[i] = WORK ? x[i] : -x[i];
}

ABBA_MODULE();
#else
static void *brief(void *unused) {
    for (int i = 0; i < 20000; i++)
        sink += i;
    return unused;
}

static void *guilty_with_signals_blocked(void *unused) {
    sigset_t all, old;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old);
    kept = guilty(unused);
    sigprocmask(SIG_SETMASK, &old, NULL);
    return unused;
}

/* The sampler's signal must not cut a sleep short. With an argument, threads are short. */
int main(int count, char **arguments) {
    (void)arguments;
    pthread_t thread;
    innocent();
    for (int i = 0; i < (count > 1 ? 100 : 1); i++) {
        pthread_create(&thread, NULL, count > 1 ? brief : guilty_with_signals_blocked, NULL);
        pthread_join(thread, NULL);
    }
    printf("BenchmarkPlanted 1 %d000000.0 ns/op\n", WORK);
    return usleep(1000) != 0;
}
#endif
