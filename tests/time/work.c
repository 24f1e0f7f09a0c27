/* A command of known cost, for the tests and for scripts/studies/time-study:
 *   work spin MILLIONS            dependent multiplications
 *   work chase KIB MILLIONS [OF]  dependent loads from a table, in OF KiB of touched memory
 *   work threads COUNT MILLIONS   the multiplications, shared among threads
 *   work nap MILLISECONDS         a sleep
 * Several may follow one another, with `then` between them. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WORDS = 16, MOST_THREADS = 16 };

static volatile uint64_t sink;

static uint64_t step(uint64_t state) {
    return (state ^ state >> 29) * 0xbf58476d1ce4e5b9U + 1;
}

static void *spin(void *millions) {
    uint64_t state = 1;
    for (int64_t left = (int64_t)(1e6 * *(double *)millions); left > 0; left--)
        state = step(state);
    sink = state;
    return NULL;
}

/* Sattolo's shuffle makes one cycle through all the cache lines. */
static void chase(double kibibytes, double millions, double touched) {
    size_t lines = (size_t)(16 * kibibytes), size = (size_t)(1024 * touched) + 64 * lines;
    uint32_t *table = lines ? malloc(size) : NULL, at = 0;
    if (!table)
        exit(EXIT_FAILURE);
    memset(table, 1, touched > kibibytes ? size - 64 * lines : 0);
    uint64_t state = 1;
    for (size_t i = 0; i < lines; i++) {
        size_t other = i ? ((state = step(state)) >> 32) % i : 0;
        table[i * LINE_WORDS] = i ? table[other * LINE_WORDS] : 0;
        table[other * LINE_WORDS] = (uint32_t)(i * LINE_WORDS);
    }
    for (int64_t left = (int64_t)(1e6 * millions); left > 0; left--)
        at = table[at];
    sink = at;
    free(table);
}

static void share(int count, double millions) {
    pthread_t threads[MOST_THREADS];
    double each = millions / count;
    int started = 0;
    while (started < count && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, spin, &each) == 0)
        started++;
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *job = argv[i];
        double numbers[3] = {0};
        for (int k = 0; ++i < argc && strcmp(argv[i], "then") != 0; k++)
            numbers[k % 3] = strtod(argv[i], NULL);
        if (strcmp(job, "spin") == 0)
            spin(numbers);
        else if (strcmp(job, "chase") == 0)
            chase(numbers[0], numbers[1], numbers[2]);
        else if (strcmp(job, "threads") == 0)
            share((int)numbers[0], numbers[1]);
        else if (strcmp(job, "nap") == 0)
            usleep((useconds_t)(1e3 * numbers[0]));
        else
            return fprintf(stderr, "work: unknown job '%s'\n", job), EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
