/* Loads every CPU and the memory bus until it is killed: the noisy neighbour of
 * scripts/studies/gate-study. Each thread streams through 128 MB of its own, reading and writing.
 */
#include <stdint.h>
#include <stdlib.h>

int main(void) {
    enum { WORDS = 1 << 24 };
#pragma omp parallel
    {
        volatile uint64_t *words = calloc(WORDS, sizeof *words);
        for (size_t i = 0; words; i = (i + 1) % WORDS)
            words[i] += i;
    }
    return 1;
}
