/* alone MODULE OPERATOR N SIZE THREADS: prints the nanoseconds of one call in a program that does
 * nothing else. It shares no code with abba: its buffers come from malloc, and its calls walk
 * through a pool of different inputs. */
#include <abba.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { POOL_ELEMENTS = 1 << 17 };

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static char *make_pool(const abba_buffer *input, int64_t elements) {
    void *pool = malloc((size_t)elements * 4);
    for (int64_t i = 0; i < elements; i++) {
        double value = input->low + (input->high - input->low) *
                                        (double)(abba_random(5, (uint64_t)i) >> 11) * 0x1p-53;
        if (input->type == ABBA_U8)
            ((uint8_t *)pool)[i] = (uint8_t)value;
        else if (input->type == ABBA_I32)
            ((int32_t *)pool)[i] = (int32_t)value;
        else
            ((float *)pool)[i] = (float)value;
    }
    return pool;
}

static double time_version(const abba_operator *op, const abba_version *version, abba_call *call) {
    op->describe(call->parameters, &call->layout);
    int64_t n = call->layout.elements[0], width = op->buffers[0].type == ABBA_U8 ? 1 : 4;
    int64_t sets = (POOL_ELEMENTS * (4 / width) + n - 1) / n;
    char *pool = call->buffers[0] = make_pool(&op->buffers[0], n * sets);
    call->buffers[1] = malloc((size_t)call->layout.elements[1] * 4);
    if (version->prepare)
        version->prepare(call);
    double ns = 0;
    for (int pass = 0; pass < 2; pass++) { /* the first is a warm-up */
        int64_t calls = 0;
        double start = now_ns();
        while (now_ns() - start < (pass ? 20e6 : 8e6))
            for (int64_t i = 0; i < sets; i++, calls++) {
                call->buffers[0] = pool + i * n * width;
                version->run(call);
            }
        ns = (now_ns() - start) / (double)calls;
    }
    free(pool);
    free(call->buffers[1]);
    return ns;
}

int main(int argc, char **argv) {
    void *handle = argc == 6 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const abba_module *module = handle ? dlsym(handle, "abba_descriptor") : NULL;
    const abba_operator *op = NULL;
    const abba_version *version = NULL;
    for (int i = 0; module && module->operators + i < module->operators_end; i++) {
        op = strcmp(module->operators[i]->name, argv[2]) == 0 ? module->operators[i] : op;
        version = strcmp(module->versions[i]->op, argv[2]) == 0 ? module->versions[i] : version;
    }
    if (!op || !version) {
        fputs("usage: alone MODULE OPERATOR N SIZE THREADS\n", stderr);
        return 2;
    }
    abba_call call = {.parameters = {strtoll(argv[3], NULL, 10), strtoll(argv[4], NULL, 10)},
                      .threads = (int)strtol(argv[5], NULL, 10)};
    printf("%f\n", time_version(op, version, &call));
}
