#include "measure/explain/sampling.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNSAMPLED "[not sampled: start-up, exit, static programs]"

enum { FAULTS, SWITCHES, ALLOCATIONS, ALLOCATED, PEAK, FIRST_EVENT };

static const struct {
    const char *key, *label;
    guint event;
} counters[FIRST_EVENT + LEDGER_EVENTS] = {
    [FAULTS] = {"page_faults", "page faults", 0},
    [SWITCHES] = {"context_switches", "context switches", 0},
    [ALLOCATIONS] = {"allocations", "allocations", 0},
    [ALLOCATED] = {"allocated_bytes", "bytes allocated", 0},
    [PEAK] = {"peak_bytes", "peak memory, in all", 0},
    [FIRST_EVENT] = {"cycles", "cycles", PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", "instructions", PERF_COUNT_HW_INSTRUCTIONS},
    {"cache_misses", "cache misses", PERF_COUNT_HW_CACHE_MISSES},
    {"branch_misses", "branch misses", PERF_COUNT_HW_BRANCH_MISSES},
};

bool sampling_open(Sampling *sampling, gint64 period_ns, GError **error) {
    sampling->file = memfd_create("ledger", MFD_CLOEXEC);
    void *shared =
        ftruncate(sampling->file, sizeof(Ledger)) != 0
            ? MAP_FAILED
            : mmap(NULL, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, sampling->file, 0);
    if (shared == MAP_FAILED) {
        fail(error, "cannot make room for samples: %s", g_strerror(errno));
        close(sampling->file);
        return false;
    }
    Ledger *ledger = sampling->ledger = shared;
    ledger->period_ns = period_ns;
    for (int i = 0; i < LEDGER_EVENTS; i++) {
        ledger->events[i].type = PERF_TYPE_HARDWARE;
        ledger->events[i].config = counters[FIRST_EVENT + i].event;
    }
    sampling->objects = g_ptr_array_new();
    return true;
}

void sampling_clear(Sampling *sampling) {
    if (!sampling->ledger)
        return;
    munmap(g_steal_pointer(&sampling->ledger), sizeof(Ledger));
    close(sampling->file);
    g_ptr_array_unref(sampling->objects);
}

/* Puts a value in front of a variable's list. */
static char **prefix(char **environment, const char *key, const char *value) {
    g_autofree char *list =
        g_strjoin(":", value, g_environ_getenv(environment, key) ?: g_getenv(key), NULL);
    return g_environ_setenv(environment, key, list, TRUE);
}

char **sampling_environment(const Sampling *sampling, char **environment, guint side,
                            bool preloads) {
    g_autofree char *ledger = g_strdup_printf("%u/proc/%d/fd/%d", side, getpid(), sampling->file);
    char **own = g_environ_setenv(g_strdupv(environment), LEDGER_VARIABLE, ledger, TRUE);
    own = prefix(own, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return preloads ? prefix(own, "LD_PRELOAD", sampling->library) : own;
}

void sampling_hold_objects(Sampling *sampling) {
    const Ledger *ledger = sampling->ledger;
    for (guint i = sampling->objects->len; i < MIN(ledger->object_count, LEDGER_OBJECTS); i++) {
        g_autofree char *path = g_strndup(ledger->objects[i].path, LEDGER_PATH_SIZE);
        g_ptr_array_add(sampling->objects,
                        symbols_open(sampling->symbols, path, ledger->objects[i].is_program));
    }
}

static guint hash_stack(const void *key) {
    const Stack *stack = key;
    guint hash = 0;
    for (guint i = 0; i < stack->depth; i++)
        hash = 31 * hash + (guint)stack->sites[i]->address;
    return hash;
}

static gboolean equal_stacks(const void *first, const void *second) {
    const Stack *a = first, *b = second;
    return a->depth == b->depth && !memcmp(a->sites, b->sites, a->depth * sizeof *a->sites);
}

GHashTable *stack_set_new(void) {
    return g_hash_table_new(hash_stack, equal_stacks);
}

static void add_tick(Profile *profile, GHashTable *stacks, const Site *const *sites, guint depth,
                     guint side, double ns) {
    Stack *stack = g_malloc(sizeof(Stack) + depth * sizeof *sites);
    *stack = (Stack){profile->stacks->len, depth};
    memcpy(stack->sites, sites, depth * sizeof *sites);
    const Stack *known = g_hash_table_lookup(stacks, stack);
    if (known) {
        g_free(stack);
    } else {
        g_hash_table_add(stacks, stack);
        g_ptr_array_add(profile->stacks, stack);
    }
    Tick tick = {known ?: stack, side, profile->rounds, ns};
    g_array_append_val(profile->ticks, tick);
}

/* A module's stack ends where the worker's own frames begin. Returns how many it has. */
static guint find_sites(Sampling *sampling, const uint64_t *frames, guint depth,
                        const Site **sites) {
    const Ledger *ledger = sampling->ledger;
    for (guint i = 0; i < depth; i++) {
        guint object = frames[i] >> ADDRESS_BITS;
        bool known = object < sampling->objects->len;
        if (known && ledger->scope == SCOPE_CALLS && ledger->objects[object].is_program)
            return i;
        sites[i] = known ? symbols_site(sampling->symbols, sampling->objects->pdata[object],
                                        frames[i] & (((uint64_t)1 << ADDRESS_BITS) - 1))
                         : symbols_placeholder(sampling->symbols, "[code made at run time]");
    }
    return depth;
}

/* The programs could write anything in the ledger, so nothing in it is trusted to be in bounds. */
void sampling_add_ticks(Sampling *sampling, Profile *profile, GHashTable *stacks) {
    const Ledger *ledger = sampling->ledger;
    sampling_hold_objects(sampling);
    double missed[2] = {sampling->cpu_ns[0], sampling->cpu_ns[1]};
    const Site *sites[DEEPEST_STACK];
    uint64_t count = MIN(ledger->word_count, LEDGER_WORDS - DEEPEST_STACK);
    for (uint64_t at = 0; at < count;) {
        SampleHead head;
        memcpy(&head, &ledger->words[at], sizeof head);
        guint side = head.side, depth = MIN((guint)head.depth, DEEPEST_STACK);
        guint kept = head.ns ? find_sites(sampling, &ledger->words[at + 1], depth, sites) : 0;
        if (kept)
            add_tick(profile, stacks, sites, kept, side, (double)head.ns / sampling->calls[side]);
        missed[side] -= (double)head.ns;
        at += depth + 1;
    }
    for (guint side = 0; side < 2; side++) {
        double tail = (double)ledger->totals[side].tail_ns,
               ns = missed[side] - (double)ledger->totals[side].sampler_ns - tail;
        if (tail > 0)
            add_tick(profile, stacks,
                     (const Site *[]){symbols_placeholder(sampling->symbols, SHORT_THREADS)}, 1,
                     side, tail / sampling->calls[side]);
        if (ns > 0)
            add_tick(profile, stacks,
                     (const Site *[]){symbols_placeholder(sampling->symbols, UNSAMPLED)}, 1, side,
                     ns / sampling->calls[side]);
    }
    profile->rounds++;
}

static const char *why_not_counted(const Totals *totals, guint counter) {
    if (!totals->wall_ns && counter >= ALLOCATIONS && counter != PEAK)
        return "the sampler was not loaded, or the program did not end by exit()";
    int cause = counter < FIRST_EVENT ? 0 : totals->event_errors[counter - FIRST_EVENT];
    if (cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV)
        return "this machine offers no such hardware counter";
    if (cause == EACCES || cause == EPERM || cause == ENOSYS)
        return "perf_event_open is not allowed here";
    return cause ? g_strerror(cause) : NULL;
}

void sampling_add_counts(const Sampling *sampling, Profile *profile) {
    for (guint i = profile->counters->len; i < G_N_ELEMENTS(counters); i++) {
        Counter counter = {counters[i].key, counters[i].label, i == ALLOCATED || i == PEAK,
                           .values = {g_array_new(FALSE, FALSE, sizeof(double)),
                                      g_array_new(FALSE, FALSE, sizeof(double))}};
        g_array_append_val(profile->counters, counter);
    }
    for (guint side = 0; side < 2; side++) {
        const Totals *totals = &sampling->ledger->totals[side];
        uint64_t sums[G_N_ELEMENTS(counters)] = {
            [FAULTS] = totals->faults, [SWITCHES] = totals->switches, [PEAK] = totals->peak_bytes};
        memcpy(&sums[FIRST_EVENT], totals->events, sizeof totals->events);
        for (guint i = 0; i < LEDGER_HEAPS; i++) {
            sums[ALLOCATIONS] += sampling->ledger->heaps[i].calls[side];
            sums[ALLOCATED] += sampling->ledger->heaps[i].bytes[side];
        }
        for (guint i = 0; i < G_N_ELEMENTS(counters); i++) {
            Counter *counter = &g_array_index(profile->counters, Counter, i);
            double value = (double)sums[i] / (i == PEAK ? 1 : sampling->calls[side]);
            g_array_append_val(counter->values[side], value);
            counter->why_not = counter->why_not ?: why_not_counted(totals, i);
        }
    }
}
