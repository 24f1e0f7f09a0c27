#include "worker/parallel_pass.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { PIECE = 1 << 24, PIECES_FOR_A_THREAD = 16, MOST_HELPERS = 15 };

typedef struct {
    int64_t count;
    PassBody body;
    void *context;
    _Atomic int64_t next;
} Pass;

static void *take_pieces(void *data) {
    Pass *pass = data;
    for (int64_t first; (first = atomic_fetch_add(&pass->next, PIECE)) < pass->count;)
        pass->body(pass->context, first, pass->count - first < PIECE ? pass->count - first : PIECE);
    return NULL;
}

void parallel_pass(int64_t count, PassBody body, void *context) {
    Pass pass = {count, body, context, 0};
    int64_t worthwhile = count / PIECE / PIECES_FOR_A_THREAD;
    cpu_set_t allowed;
    int cpus = worthwhile > 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0
                   ? CPU_COUNT(&allowed)
                   : 1;
    pthread_t helpers[MOST_HELPERS];
    int started = 0;
    while (started < MOST_HELPERS && started + 1 < cpus && started + 1 < worthwhile &&
           pthread_create(&helpers[started], NULL, take_pieces, &pass) == 0)
        started++;
    take_pieces(&pass);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
